/* exr.cpp: reads OpenEXR, through its C++ library, the only one that reads every compression (DWA among
 * them). No exception leaves this file. */
extern "C" {
#include "codec.h"
#include "format.h"
#include "pixels.h"
}

#include "exr_color.h"
#include "exr_layers.h"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfPartType.h>
#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>
#include <ImfTiledInputPart.h>
#include <ImfVersion.h>
#include <algorithm>
#include <array>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <vector>

namespace
{

class memory_stream : public Imf::IStream
{
  public:
    explicit memory_stream(const kiln_encoded *encoded) : Imf::IStream("EXR"), in(encoded)
    {
    }
    bool read(char *bytes, int count) override
    {
        if (at > in->size || size_t(count) > in->size - at) {
            overrun = true;
            throw std::out_of_range("early end of file");
        }
        std::copy_n(in->bytes + at, count, bytes);
        at += count;
        return at < in->size;
    }
    uint64_t tellg() override
    {
        return at;
    }
    void seekg(uint64_t position) override
    {
        at = position;
    }
    bool is_truncated() const
    {
        return overrun;
    }

  private:
    const kiln_encoded *in;
    uint64_t at = 0;
    bool overrun = false;
};

int64_t side(int min, int max)
{
    return int64_t(max) - min + 1;
}

/* The headers alone, because opening the file allocates by the sizes that they claim. */
kiln_status peek_headers(Imf::IStream &stream, std::vector<Imf::Header> &parts, kiln_error *err)
{
    int magic_and_version[2];
    stream.read(reinterpret_cast<char *>(magic_and_version), sizeof magic_and_version);
    for (char next = 1; next;) { /* an empty header ends those of several parts */
        Imf::Header &header = parts.emplace_back();
        header.readFrom(stream, magic_and_version[1]);
        for (const Imath::Box2i &window : { header.dataWindow(), header.displayWindow() })
            KILN_TRY(kiln_pixels_check_size(side(window.min.x, window.max.x),
                                            side(window.min.y, window.max.y), err));
        if (!Imf::isMultiPart(magic_and_version[1]))
            break;
        stream.read(&next, 1);
        stream.seekg(stream.tellg() - 1);
    }
    stream.seekg(0);
    return KILN_OK;
}

kiln_status allocate(const Imath::Box2i &window, kiln_image *out, kiln_error *err)
{
    return kiln_pixels_allocate(out, side(window.min.x, window.max.x), side(window.min.y, window.max.y),
                                KILN_FORMAT_RGBA32F, err);
}

/* Reads the last pixels of the last level of the last part, which a truncated file lacks even if the
 * picture that we want is whole. */
void touch_end(Imf::IStream &stream)
{
    Imf::MultiPartInputFile file(stream);
    const int last = file.parts() - 1;
    const Imf::Header &header = file.header(last);
    const Imath::Box2i &window = header.dataWindow();
    /* The library reads nothing without somewhere to put it. Every row lands on this one. */
    std::vector<float> row(window.size().x + 1);
    Imf::Slice sink = Imf::Slice::Make(Imf::FLOAT, row.data(), { window.min.x, 0 }, int64_t(row.size()), 1);
    sink.yStride = 0;
    Imf::FrameBuffer frame;
    frame.insert("none", sink);
    if (header.type() == Imf::TILEDIMAGE) {
        Imf::TiledInputPart part(file, last);
        const int x = part.numXLevels() - 1, y = part.numYLevels() - 1;
        part.setFrameBuffer(frame);
        part.readTile(part.numXTiles(x) - 1, part.numYTiles(y) - 1, x, y);
    } else if (last > 0 && header.type() == Imf::SCANLINEIMAGE) {
        Imf::InputPart part(file, last);
        part.setFrameBuffer(frame);
        part.readPixels(window.max.y);
    }
    stream.seekg(0);
}

void read_channels(Imf::IStream &stream, const kiln_exr_layer &layer, kiln_image *out)
{
    const std::array<std::string, 4> &names = layer.channels;
    Imf::MultiPartInputFile parts(stream);
    Imf::InputPart file(parts, layer.part);
    const Imath::Box2i &window = file.header().dataWindow();
    auto *pixels = static_cast<float *>(out->pixels);
    Imf::FrameBuffer frame;
    for (size_t c = 0; c < 4; c++)
        if (!names[c].empty())
            frame.insert(names[c], Imf::Slice::Make(Imf::FLOAT, pixels + c, window, 4 * sizeof(float), 0, 1,
                                                    1, c == 3 ? 1 : 0));
    file.setFrameBuffer(frame);
    file.readPixels(window.min.y, window.max.y);

    for (float *pixel = pixels; pixel < pixels + 4 * kiln_pixels_count(out); pixel += 4) {
        if (names[1].empty())
            pixel[1] = pixel[2] = pixel[0];
        if (names[3].empty())
            pixel[3] = 1;
    }
}

/* Luminance with subsampled chroma, which only the half-float interface turns into colour. */
void read_luminance_chroma(Imf::IStream &stream, const kiln_exr_layer &layer, kiln_image *out)
{
    Imf::RgbaInputFile file(stream, layer.prefix);
    const Imath::Box2i &window = file.dataWindow();
    std::vector<Imf::Rgba> halves(kiln_pixels_count(out));
    file.setFrameBuffer(Imf::ComputeBasePointer(halves.data(), window), 1, out->width);
    file.readPixels(window.min.y, window.max.y);
    auto *sample = static_cast<float *>(out->pixels);
    for (const Imf::Rgba &pixel : halves)
        for (float value : { pixel.r, pixel.g, pixel.b, pixel.a })
            *sample++ = value;
}

/* Crops the data window to the display window. What it leaves uncovered is black. */
kiln_status show_display_window(const Imf::Header &header, bool is_opaque, kiln_image *image, kiln_error *err)
{
    const Imath::Box2i &data = header.dataWindow(), &display = header.displayWindow();
    if (data == display)
        return KILN_OK;
    kiln_image framed;
    KILN_TRY(allocate(display, &framed, err));
    kiln_pixels_clear(&framed, is_opaque);
    auto at = [](const kiln_image &within, const Imath::Box2i &window, int64_t x, int64_t y) {
        return static_cast<float *>(within.pixels) +
               4 * ((y - window.min.y) * within.width + x - window.min.x);
    };
    const int left = std::max(data.min.x, display.min.x);
    const int64_t width = side(left, std::min(data.max.x, display.max.x));
    for (int64_t y = std::max(data.min.y, display.min.y);
         width > 0 && y <= std::min(data.max.y, display.max.y); y++)
        std::copy_n(at(*image, data, left, y), 4 * width, at(framed, display, left, y));
    free(image->pixels);
    *image = framed;
    return KILN_OK;
}

kiln_status decode(Imf::IStream &stream, const kiln_encoded *in, kiln_image *out, kiln_error *err)
{
    std::vector<Imf::Header> parts;
    kiln_exr_layer layer;
    KILN_TRY(peek_headers(stream, parts, err));
    KILN_TRY(kiln_exr_choose_layer(parts, in->layer, &layer, err));
    const Imf::Header &header = parts[layer.part];
    KILN_TRY(allocate(header.dataWindow(), out, err));
    touch_end(stream);
    const std::string &red = layer.channels[0];
    if (layer.part == 0 && red.back() == 'Y' &&
        header.channels().findChannel(red.substr(0, red.size() - 1) + "RY"))
        read_luminance_chroma(stream, layer, out);
    else
        read_channels(stream, layer, out);
    kiln_pixels_straighten(out);
    const Imf::Header &tagged = Imf::hasChromaticities(header) ? header : parts[0];
    if (layer.is_color && !in->is_data && Imf::hasChromaticities(tagged))
        kiln_exr_convert_color(Imf::chromaticities(tagged), out);
    return show_display_window(header, layer.channels[3].empty(), out, err);
}

} // namespace

kiln_status kiln_exr_decode(const kiln_encoded *in, kiln_image *out, kiln_error *err)
{
    memory_stream stream(in);
    try {
        return decode(stream, in, out, err);
    } catch (const std::bad_alloc &) {
        return kiln_fail_memory(err);
    } catch (const std::exception &problem) {
        if (stream.is_truncated())
            return kiln_fail_truncated(err);
        return kiln_fail(err, KILN_ERR_FILE, "damaged EXR: %s", problem.what());
    }
}
