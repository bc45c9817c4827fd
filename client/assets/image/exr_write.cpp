/* exr_write.cpp: writes OpenEXR. No exception leaves this file. */
extern "C" {
#include "codec.h"
#include "pixels.h"
}

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>
#include <array>
#include <cstring>
#include <vector>

namespace
{

constexpr int zip_level = 1;
constexpr std::array<const char *, 4> rgba_names = { "R", "G", "B", "A" };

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
        for (size_t i = 0; channels == 4 && i < row.size(); i += 4)
            for (size_t c = 0; c < 3; c++)
                row[i + c] = kiln_pixels_premultiply(row[i + c], row[i + 3]);
        file.writePixels(1);
    }
}

} // namespace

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
