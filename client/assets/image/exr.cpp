/* exr.cpp: OpenEXR, through its C++ library, the only one that reads every compression (DWA among them).
 * No exception leaves this file. */
extern "C" {
#include "codec.h"
#include "format.h"
#include "pixels.h"
}

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputFile.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfOutputFile.h>
#include <ImfPartType.h>
#include <ImfRgbaFile.h>
#include <ImfStdIO.h>
#include <ImfTiledInputPart.h>
#include <algorithm>
#include <array>
#include <cstring>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

namespace
{

constexpr int zip_level = 1;
constexpr std::array<const char *, 4> rgba_names = { "R", "G", "B", "A" };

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

/* The header alone, because opening the file allocates by the size that it claims. */
Imf::Header peek_header(Imf::IStream &stream)
{
    int magic_and_version[2];
    stream.read(reinterpret_cast<char *>(magic_and_version), sizeof magic_and_version);
    Imf::Header header;
    header.readFrom(stream, magic_and_version[1]);
    stream.seekg(0);
    return header;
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

bool has_color(const Imf::ChannelList &channels, const std::string &prefix)
{
    return channels.findChannel(prefix + "R") || channels.findChannel(prefix + "G") ||
           channels.findChannel(prefix + "B");
}

/* The channels to read as red, green, blue and alpha. Grey has a name for red, and none for green and blue.
 * No name for red means that the file holds no picture. */
std::array<std::string, 4> choose_channels(const Imf::ChannelList &channels)
{
    auto layer = [](const std::string &prefix) {
        return std::array<std::string, 4>{ prefix + "R", prefix + "G", prefix + "B", prefix + "A" };
    };
    if (has_color(channels, ""))
        return layer("");
    if (channels.findChannel("Y"))
        return { "Y", "", "", "A" };

    std::set<std::string> names;
    channels.layers(names);
    std::string best;
    for (const std::string &name : names) /* Blender's picture is "Combined", among its other passes. */
        if (has_color(channels, name + ".") && (best.empty() || name.find("Combined") != std::string::npos))
            best = name + ".";
    if (!best.empty())
        return layer(best);

    auto first = channels.begin(), second = first;
    if (first != channels.end() && ++second == channels.end())
        return { first.name(), "", "", "" };
    return {};
}

void read_channels(Imf::IStream &stream, const std::array<std::string, 4> &names, kiln_image *out)
{
    Imf::InputFile file(stream);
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
void read_luminance_chroma(Imf::IStream &stream, kiln_image *out)
{
    Imf::RgbaInputFile file(stream);
    const Imath::Box2i &window = file.dataWindow();
    std::vector<Imf::Rgba> halves(kiln_pixels_count(out));
    file.setFrameBuffer(Imf::ComputeBasePointer(halves.data(), window), 1, out->width);
    file.readPixels(window.min.y, window.max.y);
    auto *sample = static_cast<float *>(out->pixels);
    for (const Imf::Rgba &pixel : halves)
        for (float value : { pixel.r, pixel.g, pixel.b, pixel.a })
            *sample++ = value;
}

void convert_alpha(float *pixels, size_t count, float (*convert)(float color, float alpha))
{
    for (float *pixel = pixels; pixel < pixels + 4 * count; pixel += 4)
        if (pixel[3] < 1)
            for (int c = 0; c < 3; c++)
                pixel[c] = convert(pixel[c], pixel[3]);
}

kiln_status decode(Imf::IStream &stream, kiln_image *out, kiln_error *err)
{
    const Imf::Header header = peek_header(stream);
    const Imath::Box2i &window = header.dataWindow();
    KILN_TRY(kiln_pixels_allocate(out, int64_t(window.max.x) - window.min.x + 1,
                                  int64_t(window.max.y) - window.min.y + 1, KILN_FORMAT_RGBA32F, err));
    const std::array<std::string, 4> names = choose_channels(header.channels());
    if (names[0].empty())
        return kiln_fail(err, KILN_ERR_UNSUPPORTED, "none of its channels is R, G, B or Y");
    touch_end(stream);
    if (names[0] == "Y" && header.channels().findChannel("RY"))
        read_luminance_chroma(stream, out);
    else
        read_channels(stream, names, out);
    convert_alpha(static_cast<float *>(out->pixels), kiln_pixels_count(out), kiln_pixels_unpremultiply);
    return KILN_OK;
}

void encode(const kiln_image *image, Imf::OStream &stream)
{
    const size_t channels = kiln_pixels_channels(image->format),
                 pixel_bytes = kiln_pixel_bytes(image->format);
    const Imf::PixelType type = image->format == KILN_FORMAT_R32U ? Imf::UINT : Imf::FLOAT;
    Imf::Header header(int(image->width), int(image->height));
    header.compression() = Imf::ZIP_COMPRESSION;
    header.zipCompressionLevel() = zip_level;

    /* With no stride from one row to the next, each is taken from the same copy. */
    std::vector<float> row(image->width * channels);
    Imf::FrameBuffer frame;
    for (size_t c = 0; c < channels; c++) {
        const char *name = channels == 1 ? "Y" : rgba_names[c];
        header.channels().insert(name, Imf::Channel(type));
        frame.insert(name, Imf::Slice(type, reinterpret_cast<char *>(&row[c]), pixel_bytes, 0));
    }
    Imf::OutputFile file(stream, header);
    file.setFrameBuffer(frame);
    const size_t row_bytes = image->width * pixel_bytes;
    for (size_t y = 0; y < image->height; y++) {
        std::memcpy(row.data(), static_cast<const char *>(image->pixels) + y * row_bytes, row_bytes);
        if (channels == 4)
            convert_alpha(row.data(), image->width, kiln_pixels_premultiply);
        file.writePixels(1);
    }
}

} // namespace

kiln_status kiln_exr_decode(const kiln_encoded *in, kiln_image *out, kiln_error *err)
{
    memory_stream stream(in);
    try {
        return decode(stream, out, err);
    } catch (const std::bad_alloc &) {
        return kiln_fail_memory(err);
    } catch (const std::exception &problem) {
        if (stream.is_truncated())
            return kiln_fail_truncated(err);
        return kiln_fail(err, KILN_ERR_FILE, "damaged EXR: %s", problem.what());
    }
}

kiln_status kiln_exr_encode(const kiln_image *image, FILE *stream, kiln_error *err)
{
    try {
        /* In memory first, because the library seeks, and a pipe cannot. */
        Imf::StdOSStream memory;
        encode(image, memory);
        const std::string bytes = memory.str();
        fwrite(bytes.data(), 1, bytes.size(), stream);
        return KILN_OK;
    } catch (const std::bad_alloc &) {
        return kiln_fail_memory(err);
    } catch (const std::exception &problem) {
        return kiln_fail(err, KILN_ERR_FILE, "the image cannot be encoded: %s", problem.what());
    }
}
