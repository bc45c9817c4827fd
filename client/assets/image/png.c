/* png.c: PNG. spng reads all but the plainest. Those, and writing, go straight to libdeflate, which is
 * several times as fast as the zlib that spng would use. */
#include "codec.h"
#include "format.h"
#include "pixels.h"
#include "png_plain.h"

#include <endian.h>
#include <libdeflate.h>
#include <spng.h>
#include <stdlib.h>
#include <string.h>

enum { DEFLATE_LEVEL = 1, FILTER_UP = 2 };

static kiln_status check(int result, kiln_error *err)
{
    switch (result) {
    case SPNG_OK: return KILN_OK;
    case SPNG_IO_EOF: return kiln_fail_truncated(err);
    case SPNG_EMEM: return kiln_fail_memory(err);
    default: return kiln_fail(err, KILN_ERR_FILE, "damaged PNG: %s", spng_strerror(result));
    }
}

static void keep_red(kiln_image *image)
{
    uint8_t *bytes = image->pixels;
    for (size_t i = 0; i < kiln_pixels_count(image); i++)
        bytes[i] = bytes[i * 4];
    image->format = KILN_FORMAT_R8;
}

static kiln_status decode_ids(spng_ctx *png, const struct spng_ihdr *header, kiln_image *out, kiln_error *err)
{
    KILN_TRY(kiln_pixels_allocate(out, header->width, header->height, KILN_FORMAT_R32U, err));
    uint32_t *ids = out->pixels;
    KILN_TRY(check(spng_decode_image(png, ids, kiln_pixels_count(out) * sizeof *ids, SPNG_FMT_GA16, 0), err));
    for (size_t i = 0; i < kiln_pixels_count(out); i++)
        ids[i] &= UINT16_MAX;
    return check(spng_decode_chunks(png), err);
}

static kiln_status decode(spng_ctx *png, const kiln_encoded *in, kiln_image *out, kiln_error *err)
{
    struct spng_ihdr header;
    struct spng_trns transparency;
    KILN_TRY(check(spng_set_png_buffer(png, in->bytes, in->size), err));
    KILN_TRY(check(spng_get_ihdr(png, &header), err));
    KILN_TRY(kiln_pixels_check_size(header.width, header.height, err));
    /* spng would not notice that the last chunk's checksum, which is always the same, is cut off. */
    if (!memmem(in->bytes, in->size, "IEND\xae\x42\x60\x82", 8))
        return kiln_fail_truncated(err);
    int found = spng_get_trns(png, &transparency);
    if (found != SPNG_ECHUNKAVAIL)
        KILN_TRY(check(found, err));

    const bool has_alpha = header.color_type == SPNG_COLOR_TYPE_TRUECOLOR_ALPHA;
    if ((has_alpha || header.color_type == SPNG_COLOR_TYPE_TRUECOLOR) && header.bit_depth == 8 &&
        !header.interlace_method && found != SPNG_OK &&
        kiln_png_decode_plain(in, header.width, header.height, 3 + has_alpha, out))
        return KILN_OK;
    if (in->keep_ids && header.color_type == SPNG_COLOR_TYPE_GRAYSCALE && header.bit_depth == 16)
        return decode_ids(png, &header, out, err);
    bool grey = in->is_data && header.color_type == SPNG_COLOR_TYPE_GRAYSCALE && found != SPNG_OK;
    bool direct = grey && header.bit_depth == 8;
    kiln_format format = direct ? KILN_FORMAT_R8 : KILN_FORMAT_SRGBA8;
    KILN_TRY(kiln_pixels_allocate(out, header.width, header.height, format, err));
    size_t size = kiln_pixels_count(out) * kiln_pixel_bytes(format);
    int layout = direct ? SPNG_FMT_G8 : SPNG_FMT_RGBA8;
    KILN_TRY(check(spng_decode_image(png, out->pixels, size, layout, SPNG_DECODE_TRNS), err));
    if (grey && !direct)
        keep_red(out);
    return check(spng_decode_chunks(png), err);
}

kiln_status kiln_png_decode(const kiln_encoded *in, kiln_image *out, kiln_error *err)
{
    spng_ctx *png = spng_ctx_new(0);
    kiln_status status = png ? decode(png, in, out, err) : kiln_fail_memory(err);
    spng_ctx_free(png);
    return status;
}

static void put_chunk(FILE *stream, const char type[4], const void *bytes, size_t size)
{
    uint32_t length = htobe32((uint32_t)size);
    uint32_t crc = htobe32(libdeflate_crc32(libdeflate_crc32(0, type, 4), bytes, size));
    fwrite(&length, sizeof length, 1, stream);
    fwrite(type, 4, 1, stream);
    fwrite(bytes, 1, size, stream);
    fwrite(&crc, sizeof crc, 1, stream);
}

static void put_header(FILE *stream, const kiln_image *image, size_t pixel_bytes)
{
    struct __attribute__((packed)) {
        uint32_t width, height;
        uint8_t bit_depth, color_type, compression, filter, interlace;
    } header = {
        .width = htobe32(image->width),
        .height = htobe32(image->height),
        .bit_depth = pixel_bytes == 2 ? 16 : 8,
        .color_type = pixel_bytes == 4 ? SPNG_COLOR_TYPE_TRUECOLOR_ALPHA : SPNG_COLOR_TYPE_GRAYSCALE,
    };
    fputs("\x89PNG\r\n\x1a\n", stream);
    put_chunk(stream, "IHDR", &header, sizeof header);
}

/* One filter for every row: trying them all costs more than the compression does. */
static void filter(const uint8_t *restrict rows, size_t row_bytes, uint32_t height, uint8_t *restrict out)
{
    for (uint32_t y = 0; y < height; y++, rows += row_bytes, out += row_bytes) {
        *out++ = FILTER_UP;
        if (y == 0)
            memcpy(out, rows, row_bytes);
        else
            for (size_t i = 0; i < row_bytes; i++)
                out[i] = rows[i] - (rows - row_bytes)[i];
    }
}

static kiln_status encode(const kiln_image *image, const void *samples, size_t pixel_bytes, FILE *stream,
                          kiln_error *err)
{
    size_t row_bytes = image->width * pixel_bytes, size = (row_bytes + 1) * image->height;
    size_t room = libdeflate_zlib_compress_bound(NULL, size);
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(DEFLATE_LEVEL);
    uint8_t *filtered = malloc(size + room);
    kiln_status status = compressor && filtered ? KILN_OK : kiln_fail_memory(err);
    if (status == KILN_OK) {
        uint8_t *packed = filtered + size;
        filter(samples, row_bytes, image->height, filtered);
        put_header(stream, image, pixel_bytes);
        put_chunk(stream, "IDAT", packed, libdeflate_zlib_compress(compressor, filtered, size, packed, room));
        put_chunk(stream, "IEND", "", 0);
    }
    free(filtered);
    libdeflate_free_compressor(compressor);
    return status;
}

static kiln_status encode_ids(const kiln_image *image, FILE *stream, kiln_error *err)
{
    const uint32_t *ids = image->pixels;
    uint16_t *samples = calloc(kiln_pixels_count(image), sizeof *samples);
    if (!samples)
        return kiln_fail_memory(err);
    for (size_t i = 0; i < kiln_pixels_count(image); i++)
        samples[i] = htobe16((uint16_t)ids[i]);
    kiln_status status = encode(image, samples, sizeof *samples, stream, err);
    free(samples);
    return status;
}

kiln_status kiln_png_encode(const kiln_image *image, FILE *stream, kiln_error *err)
{
    if (image->format == KILN_FORMAT_R32U)
        return encode_ids(image, stream, err);
    return encode(image, image->pixels, kiln_pixel_bytes(image->format), stream, err);
}
