/* libdeflate inflates the whole picture into the end of its own pixels, which are then unfiltered in place.
 * On the textures of the glTF sample models, that takes half of libpng's time. */
#include "png_plain.h"
#include "buffer.h"
#include "pixels.h"
#include "vector.h"

#include <endian.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

enum { SIGNATURE_BYTES = 8, CHUNK_FRAME_BYTES = 12, ANCILLARY_BIT = 32 };
typedef enum { NONE, SUB, UP, AVERAGE, PAETH } row_filter;

/* One pixel, in the first four lanes. GCC makes poor code of narrower vectors. */
typedef int16_t wide __attribute__((vector_size(16)));
typedef uint8_t octets __attribute__((vector_size(16)));
typedef uint32_t words __attribute__((vector_size(16)));

static uint32_t number_at(const uint8_t *bytes)
{
    uint32_t number;
    memcpy(&number, bytes, sizeof number);
    return be32toh(number);
}

static bool gather_data(const kiln_encoded *in, kiln_buffer *data)
{
    bool data_ended = false;
    for (size_t at = SIGNATURE_BYTES, length; in->size - at >= CHUNK_FRAME_BYTES;
         at += CHUNK_FRAME_BYTES + length) {
        const uint8_t *type = in->bytes + at + 4, *body = type + 4;
        length = number_at(in->bytes + at);
        if (length > in->size - at - CHUNK_FRAME_BYTES ||
            libdeflate_crc32(0, type, 4 + length) != number_at(body + length))
            return false;
        if (memcmp(type, "IEND", 4) == 0)
            return data->size;
        const bool is_data = memcmp(type, "IDAT", 4) == 0;
        if (is_data ? data_ended || (length && !kiln_buffer_append(data, body, length))
                    : data->size && !(*type & ANCILLARY_BIT))
            return false;
        data_ended = !is_data && data->size;
    }
    return false;
}

static wide load(const uint8_t *bytes)
{
    uint32_t pixel;
    memcpy(&pixel, bytes, sizeof pixel);
    return (wide)__builtin_shufflevector((octets)(words){ pixel }, (octets){ 0 }, 0, 16, 1, 17, 2, 18, 3, 19,
                                         4, 20, 5, 21, 6, 22, 7, 23);
}

static uint32_t narrow(wide value)
{
    return ((words)__builtin_shufflevector((octets)value, (octets)value, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18,
                                           20, 22, 24, 26, 28, 30))[0];
}

static wide magnitude(wide value)
{
    return (value ^ (value >> 15)) - (value >> 15);
}

/* Whichever of the three is nearest to left + above - corner, with ties to the earlier. */
static wide paeth(wide left, wide above, wide corner)
{
    const wide from_left = magnitude(above - corner), from_above = magnitude(left - corner);
    const wide from_corner = magnitude(above - corner + (left - corner));
    const wide takes_corner = from_above > from_corner;
    const wide not_left = (from_left > from_above) | (from_left > from_corner);
    return left ^ (not_left & (left ^ above ^ (takes_corner & (above ^ corner))));
}

/* Inlined, so that each filter gets a loop of its own. It reads a byte past a row of RGB. */
static inline __attribute__((always_inline)) void unfilter(row_filter filter, const uint8_t *source,
                                                           size_t channels, const uint8_t *row_above,
                                                           uint8_t *row, size_t width)
{
    const uint32_t opaque = channels == 3 ? 0xFF000000 : 0;
    wide left = { 0 }, corner = { 0 };
    for (size_t x = 0; x < width; x++) {
        const wide above = load(row_above + 4 * x);
        const wide guess = filter == SUB       ? left
                           : filter == UP      ? above
                           : filter == AVERAGE ? (left + above) >> 1
                           : filter == PAETH   ? paeth(left, above, corner)
                                               : (wide){ 0 };
        left = (load(source + channels * x) + guess) & UINT8_MAX;
        corner = above;
        const uint32_t value = narrow(left) | opaque;
        memcpy(row + 4 * x, &value, sizeof value);
    }
}

static bool unfilter_all(const uint8_t *source, size_t channels, const uint8_t *zeros,
                         const kiln_image *image)
{
    const size_t width = image->width;
    const uint8_t *above = zeros;
    uint8_t *row = image->pixels;
    for (uint32_t y = 0; y < image->height; y++, above = row, row += 4 * width, source += channels * width)
        switch (*source++) {
        case NONE: unfilter(NONE, source, channels, above, row, width); break;
        case SUB: unfilter(SUB, source, channels, above, row, width); break;
        case UP: unfilter(UP, source, channels, above, row, width); break;
        case AVERAGE: unfilter(AVERAGE, source, channels, above, row, width); break;
        case PAETH: unfilter(PAETH, source, channels, above, row, width); break;
        default: return false;
        }
    return true;
}

static bool inflate(const kiln_buffer *data, uint8_t *out, size_t size)
{
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    const bool filled =
        inflater && !libdeflate_zlib_decompress(inflater, data->data, data->size, out, size, NULL);
    libdeflate_free_decompressor(inflater);
    return filled;
}

bool kiln_png_decode_plain(const kiln_encoded *in, uint32_t width, uint32_t height, size_t channels,
                           kiln_image *out)
{
    /* Spare rows hold the filters' bytes, so that writing never overtakes reading, and then a row of zeros.
     */
    const size_t row_bytes = (size_t)width * 4, rows = height + height / row_bytes + 1;
    const size_t filtered_bytes = (width * channels + 1) * height;
    kiln_buffer data = { 0 };
    kiln_image image = { 0 };
    bool good = gather_data(in, &data) &&
                !kiln_pixels_allocate(&image, width, (int64_t)rows + 1, KILN_FORMAT_SRGBA8, NULL);
    if (good) {
        uint8_t *zeros = memset((uint8_t *)image.pixels + rows * row_bytes, 0, row_bytes);
        image.height = height;
        good = inflate(&data, zeros - filtered_bytes, filtered_bytes) &&
               unfilter_all(zeros - filtered_bytes, channels, zeros, &image);
    }
    kiln_buffer_finish(&data);
    if (good)
        *out = image;
    else
        free(image.pixels);
    return good;
}
