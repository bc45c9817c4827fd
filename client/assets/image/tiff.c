/* tiff.c: reads the first page of a TIFF. libtiff's RGBA interface takes no floats and multiplies colour by
 * alpha, so it gets only what is not plain grey or RGB: palettes, CMYK, YCbCr and the like. */
#include "buffer.h"
#include "limit.h"
#include "pixels.h"
#include "storage.h"
#include "texels.h"
#include "tiff_library.h"

#include <stdlib.h>

typedef struct {
    uint32_t width, height;
    uint16_t photometric, bits, samples, sample_format, planar, orientation;
    bool is_premultiplied;
    /* Strips and tiles are both chunks. */
    bool is_tiled;
    uint32_t chunk_width, chunk_height;
} page;

static page describe(const kiln_tiff *tiff)
{
    page p = { .photometric = UINT16_MAX, .is_tiled = tiff->call.IsTiled(tiff->file) };
    uint16_t extra_count = 0, *extras = NULL;
    tiff->call.GetField(tiff->file, TIFFTAG_IMAGEWIDTH, &p.width);
    tiff->call.GetField(tiff->file, TIFFTAG_IMAGELENGTH, &p.height);
    tiff->call.GetField(tiff->file, TIFFTAG_PHOTOMETRIC, &p.photometric);
    tiff->call.GetFieldDefaulted(tiff->file, TIFFTAG_BITSPERSAMPLE, &p.bits);
    tiff->call.GetFieldDefaulted(tiff->file, TIFFTAG_SAMPLESPERPIXEL, &p.samples);
    tiff->call.GetFieldDefaulted(tiff->file, TIFFTAG_SAMPLEFORMAT, &p.sample_format);
    tiff->call.GetFieldDefaulted(tiff->file, TIFFTAG_PLANARCONFIG, &p.planar);
    tiff->call.GetFieldDefaulted(tiff->file, TIFFTAG_ORIENTATION, &p.orientation);
    tiff->call.GetFieldDefaulted(tiff->file, TIFFTAG_EXTRASAMPLES, &extra_count, &extras);
    p.is_premultiplied = extra_count && extras[0] == EXTRASAMPLE_ASSOCALPHA;
    tiff->call.GetField(tiff->file, p.is_tiled ? TIFFTAG_TILEWIDTH : TIFFTAG_IMAGEWIDTH, &p.chunk_width);
    tiff->call.GetFieldDefaulted(tiff->file, p.is_tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP,
                                 &p.chunk_height);
    if (!p.is_tiled)
        p.chunk_height = KILN_MIN(p.chunk_height, p.height);
    return p;
}

static uint32_t color_samples(const page *p)
{
    return p->photometric == PHOTOMETRIC_RGB ? 3 : 1;
}

static bool is_plain(const page *p)
{
    const bool is_grey_or_rgb = p->photometric == PHOTOMETRIC_MINISBLACK || p->photometric == PHOTOMETRIC_RGB;
    return is_grey_or_rgb && p->samples >= color_samples(p) && p->bits % 8 == 0 &&
           p->sample_format < SAMPLEFORMAT_COMPLEXINT;
}

/* Of texels that hold `count` samples, from `first` on. The one after the colour is alpha. */
static kiln_texel_layout layout_of(const page *p, uint32_t first, uint32_t count)
{
    kiln_texel_layout layout = { .type = p->sample_format == SAMPLEFORMAT_IEEEFP ? KILN_TEXEL_FLOAT
                                         : p->sample_format == SAMPLEFORMAT_INT  ? KILN_TEXEL_SNORM
                                                                                 : KILN_TEXEL_UNORM,
                                 .bytes = count * (p->bits / 8) };
    for (uint32_t i = first; i < first + count && i <= color_samples(p); i++)
        layout.channels[i < color_samples(p) ? i : 3] =
            (kiln_texel_channel){ (i - first) * p->bits, p->bits };
    return layout;
}

/* Chunks are numbered row by row, and plane after plane. */
static bool read_plane(const kiln_tiff *tiff, const page *p, const kiln_texel_layout *layout,
                       uint32_t *number, uint8_t *chunk, kiln_image *out)
{
    const size_t row_bytes = (size_t)p->chunk_width * layout->bytes;
    for (size_t top = 0; top < p->height; top += p->chunk_height)
        for (size_t left = 0; left < p->width; left += p->chunk_width) {
            const size_t rows = KILN_MIN(p->chunk_height, p->height - top);
            const tmsize_t size = (tmsize_t)(row_bytes * (p->is_tiled ? p->chunk_height : rows));
            if ((p->is_tiled ? tiff->call.ReadEncodedTile
                             : tiff->call.ReadEncodedStrip)(tiff->file, (*number)++, chunk, size) != size)
                return false;
            for (size_t y = 0; y < rows; y++)
                kiln_texels_unpack(layout, chunk + y * row_bytes, KILN_MIN(p->chunk_width, p->width - left),
                                   out, (top + y) * p->width + left);
        }
    return true;
}

static kiln_status read_plain(const kiln_tiff *tiff, const page *p, kiln_image *out, kiln_error *err)
{
    const kiln_texel_layout whole = layout_of(p, 0, p->samples);
    const size_t chunk_bytes = (size_t)p->chunk_width * p->chunk_height * whole.bytes;
    KILN_TRY(kiln_texels_check(&whole, err));
    KILN_TRY(kiln_limit_unpacked(chunk_bytes, err));
    KILN_TRY(kiln_pixels_allocate(out, p->width, p->height, kiln_texels_format(&whole), err));
    uint8_t *chunk = calloc(chunk_bytes, 1);
    if (!chunk)
        return kiln_fail_memory(err);
    kiln_pixels_clear(out, true);
    const uint32_t together = p->planar == PLANARCONFIG_SEPARATE ? 1 : p->samples;
    uint32_t number = 0;
    bool good = true;
    for (uint32_t first = 0; good && first < p->samples && first <= color_samples(p); first += together) {
        const kiln_texel_layout plane = layout_of(p, first, together);
        good = read_plane(tiff, p, &plane, &number, chunk, out);
    }
    free(chunk);
    return good ? KILN_OK : kiln_tiff_fail(tiff, err);
}

/* Asking for the file's own orientation gives the pixels as they are stored. */
static kiln_status read_converted(const kiln_tiff *tiff, const page *p, kiln_image *out, kiln_error *err)
{
    KILN_TRY(kiln_limit_unpacked((uint64_t)p->chunk_width * p->chunk_height * p->samples * p->bits / 8, err));
    KILN_TRY(kiln_pixels_allocate(out, p->width, p->height, KILN_FORMAT_SRGBA8, err));
    const int stop_at_error = 1;
    if (!tiff->call.ReadRGBAImageOriented(tiff->file, p->width, p->height, out->pixels, p->orientation,
                                          stop_at_error))
        return kiln_tiff_fail(tiff, err);
    return KILN_OK;
}

static kiln_storage storage_of(const page *p)
{
    /* The orientations go round the corners from the top left, first by rows and then by columns. */
    const uint32_t corner = (p->orientation - 1U) % 4;
    const bool is_grey = p->photometric <= PHOTOMETRIC_MINISBLACK;
    return (kiln_storage){ .swizzle = !is_grey         ? "rgba"
                                      : p->samples > 1 ? "rrra"
                                                       : "rrr1",
                           .is_premultiplied = p->is_premultiplied,
                           .is_right_first = corner == 1 || corner == 2,
                           .is_bottom_first = corner >= 2,
                           .is_by_columns = p->orientation >= ORIENTATION_LEFTTOP };
}

static kiln_status read_page(const kiln_tiff *tiff, kiln_image *out, kiln_error *err)
{
    const page p = describe(tiff);
    KILN_TRY(kiln_pixels_check_size(p.width, p.height, err));
    KILN_TRY(kiln_pixels_check_size(p.chunk_width, p.chunk_height, err));
    KILN_TRY((is_plain(&p) ? read_plain : read_converted)(tiff, &p, out, err));
    const kiln_storage storage = storage_of(&p);
    return kiln_storage_convert(&storage, tiff->in, out, err);
}

kiln_status kiln_tiff_decode(const kiln_encoded *in, kiln_image *out, kiln_error *err)
{
    kiln_tiff tiff = { 0 };
    kiln_status status = kiln_tiff_open(&tiff, in, err);
    if (!status)
        status = read_page(&tiff, out, err);
    kiln_tiff_close(&tiff);
    return status;
}
