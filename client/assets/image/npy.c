/* npy.c: numpy's array file: a Python dict as text, then raw samples. */
#include "buffer.h"
#include "codec.h"
#include "format.h"
#include "pixels.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAGIC_BYTES = 8, VERSION_AT = 6, MAX_DICT_BYTES = 1024, ALIGNMENT = 64 };

typedef struct {
    int64_t height, width, channels;
    size_t sample_bytes; /* 1 for uint8, 4 for float32, 8 for float64 */
    bool column_major, holds_ids;
    const uint8_t *samples;
} array;

/* What follows the key in the dict; empty if the key is missing. */
static const char *value_of(const char *dict, const char *key)
{
    const char *at = strstr(dict, key);
    if (!at)
        return "";
    at += strlen(key);
    return at + strspn(at, "'\": (");
}

static kiln_status parse_type(const char *type, array *out, kiln_error *err)
{
    if (strncmp(type, "|u1", 3) != 0 && strncmp(type, "<f4", 3) != 0 && strncmp(type, "<f8", 3) != 0)
        return kiln_fail(err, KILN_ERR_UNSUPPORTED,
                         "the array's type is '%.3s'; use uint8, float32 or float64", type);
    out->sample_bytes = (size_t)(type[2] - '0');
    return KILN_OK;
}

static kiln_status parse_shape(const char *shape, array *out, kiln_error *err)
{
    int64_t sides[3] = { 0, 0, 1 };
    size_t count = 0;
    const char *at = shape;
    for (char *end; count < 3 && *at >= '0' && *at <= '9'; at = end + strspn(end, "L, "))
        sides[count++] = strtoll(at, &end, 10);
    if (*at != ')' || count < 2 || (sides[2] != 1 && sides[2] != 3 && sides[2] != 4))
        return kiln_fail(err, KILN_ERR_UNSUPPORTED,
                         "the array's shape is (%.*s); use (height, width), or (height, width, 1, 3 or 4)",
                         (int)strcspn(shape, ")"), shape);
    out->height = sides[0];
    out->width = sides[1];
    out->channels = sides[2];
    return kiln_pixels_check_size(out->width, out->height, err);
}

static kiln_status parse(const kiln_encoded *in, array *out, kiln_error *err)
{
    uint32_t dict_bytes = 0;
    if (in->size < MAGIC_BYTES + sizeof dict_bytes)
        return kiln_fail_truncated(err);
    size_t length_bytes = in->bytes[VERSION_AT] == 1 ? 2 : 4, dict_at = MAGIC_BYTES + length_bytes;
    memcpy(&dict_bytes, in->bytes + MAGIC_BYTES, length_bytes);
    if (in->size - dict_at < dict_bytes)
        return kiln_fail_truncated(err);

    char dict[MAX_DICT_BYTES + 1] = "";
    memcpy(dict, in->bytes + dict_at, KILN_MIN(dict_bytes, MAX_DICT_BYTES));
    const char *type = value_of(dict, "descr");
    out->holds_ids = in->keep_ids && strncmp(type, "<u4", 3) == 0;
    KILN_TRY(parse_type(out->holds_ids ? "<f4" : type, out, err));
    KILN_TRY(parse_shape(value_of(dict, "shape"), out, err));
    out->column_major = *value_of(dict, "fortran_order") == 'T';
    out->samples = in->bytes + dict_at + dict_bytes;
    if (in->size - dict_at - dict_bytes <
        (size_t)(out->height * out->width * out->channels) * out->sample_bytes)
        return kiln_fail_truncated(err);
    return KILN_OK;
}

static const uint8_t *locate(const array *from, int64_t x, int64_t y, int64_t channel)
{
    int64_t index = from->column_major ? (channel * from->width + x) * from->height + y
                                       : (y * from->width + x) * from->channels + channel;
    return from->samples + index * from->sample_bytes;
}

static kiln_status decode_ids(const array *from, kiln_image *out, kiln_error *err)
{
    if (from->channels != 1)
        return kiln_fail(err, KILN_ERR_UNSUPPORTED, "an array of uint32 must be shaped (height, width)");
    KILN_TRY(kiln_pixels_allocate(out, from->width, from->height, KILN_FORMAT_R32U, err));
    uint32_t *id = out->pixels;
    for (int64_t y = 0; y < from->height; y++)
        for (int64_t x = 0; x < from->width; x++)
            memcpy(id++, locate(from, x, y, 0), sizeof *id);
    return KILN_OK;
}

/* Grey serves as red, green and blue, and a missing alpha is opaque. */
static float sample(const array *from, int64_t x, int64_t y, int64_t channel)
{
    if (channel == 3 && from->channels < 4)
        return from->sample_bytes == 1 ? 255 : 1;
    const uint8_t *at = locate(from, x, y, from->channels == 1 ? 0 : channel);
    float narrow;
    double wide;
    switch (from->sample_bytes) {
    case sizeof narrow: memcpy(&narrow, at, sizeof narrow); return narrow;
    case sizeof wide: memcpy(&wide, at, sizeof wide); return (float)wide;
    default: return *at;
    }
}

kiln_status kiln_npy_decode(const kiln_encoded *in, kiln_image *out, kiln_error *err)
{
    array from;
    KILN_TRY(parse(in, &from, err));
    if (from.holds_ids)
        return decode_ids(&from, out, err);
    kiln_format format =
        from.sample_bytes == 1 ? kiln_byte_format(in, from.channels == 1) : KILN_FORMAT_RGBA32F;
    KILN_TRY(kiln_pixels_allocate(out, from.width, from.height, format, err));

    size_t i = 0;
    for (int64_t y = 0; y < from.height; y++)
        for (int64_t x = 0; x < from.width; x++)
            for (int64_t c = 0; c < kiln_pixels_channels(format); c++, i++)
                if (format == KILN_FORMAT_RGBA32F)
                    ((float *)out->pixels)[i] = sample(&from, x, y, c);
                else
                    ((uint8_t *)out->pixels)[i] = (uint8_t)sample(&from, x, y, c);
    return KILN_OK;
}

kiln_status kiln_npy_encode(const kiln_image *image, FILE *stream, kiln_error *err)
{
    (void)err;
    uint32_t channels = kiln_pixels_channels(image->format);
    size_t pixel_bytes = kiln_pixel_bytes(image->format);
    const char *type = image->format == KILN_FORMAT_R32U      ? "<u4"
                       : kiln_pixels_are_bytes(image->format) ? "|u1"
                                                              : "<f4";
    const char *depth = channels == 1 ? "" : channels == 3 ? ", 3" : ", 4";

    /* Spaces pad the header so that the samples are aligned. */
    char dict[2 * ALIGNMENT - MAGIC_BYTES - sizeof(uint16_t)];
    uint16_t dict_bytes = sizeof dict;
    snprintf(dict, sizeof dict,
             "{'descr': '%s', 'fortran_order': False, 'shape': (%" PRIu32 ", %" PRIu32 "%s)}", type,
             image->height, image->width, depth);
    fwrite("\x93NUMPY\x01\x00", MAGIC_BYTES, 1, stream);
    fwrite(&dict_bytes, sizeof dict_bytes, 1, stream);
    fprintf(stream, "%-*s\n", dict_bytes - 1, dict);
    fwrite(image->pixels, pixel_bytes, kiln_pixels_count(image), stream);
    return KILN_OK;
}
