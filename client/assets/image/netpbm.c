/* netpbm.c: a short text header, then raw samples: floats in PFM, and whole numbers in PGM and PPM. */
#include "buffer.h"
#include "codec.h"
#include "pixels.h"

#include <byteswap.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_HEADER_BYTES = 1024 };

typedef struct {
    int64_t width, height;
    int64_t white; /* PGM and PPM: the largest sample */
    size_t channels, sample_bytes, size;
    bool is_float, big_endian;
} netpbm_header;

static char *skip_comments(char *at)
{
    while (at += strspn(at, " \t\r\n"), *at == '#')
        at += strcspn(at, "\n");
    return at;
}

static kiln_status parse_header(const kiln_encoded *in, netpbm_header *header, kiln_error *err)
{
    char text[MAX_HEADER_BYTES + 1] = "", *at = text + 2;
    memcpy(text, in->bytes, KILN_MIN(in->size, MAX_HEADER_BYTES));
    header->is_float = text[1] == 'F' || text[1] == 'f';
    header->channels = text[1] == 'F' || text[1] == '6' ? 3 : 1;
    header->width = strtoll(skip_comments(at), &at, 10);
    header->height = strtoll(skip_comments(at), &at, 10);

    /* Only the sign of a PFM's scale is used, since programs disagree on what its size means. */
    at = skip_comments(at);
    header->big_endian = *at != '-';
    header->white = strtoll(at, NULL, 10);
    header->sample_bytes = header->is_float ? sizeof(float) : header->white > UINT8_MAX ? 2 : 1;
    size_t scale_length = strspn(at, "+-.,0123456789eE");
    at += scale_length;
    /* One blank ends the header, since a sample may start with any byte. But a header in lines ends with
     * its line. */
    char *line_end = at + strspn(at, " \t\r");
    if (*line_end == '\n' && strchr(text, '\n') < at)
        at = line_end;
    header->size = (size_t)(at - text) + 1;
    if (header->size > in->size)
        return kiln_fail_truncated(err);
    bool has_scale = header->is_float ? scale_length > 0 : header->white > 0 && header->white <= UINT16_MAX;
    if (!has_scale || !*at || !strchr(" \t\r\n", *at))
        return kiln_fail(err, KILN_ERR_FILE, "the header is damaged: it needs a width, a height and a scale");
    return kiln_pixels_check_size(header->width, header->height, err);
}

/* The bottom row comes first. */
static void take_floats(const netpbm_header *header, const uint8_t *from, kiln_image *out)
{
    for (size_t y = out->height; y-- > 0;) {
        float *pixel = (float *)out->pixels + y * out->width * 4;
        for (uint32_t x = 0; x < out->width; x++, pixel += 4, from += header->channels * sizeof(float)) {
            for (size_t c = 0; c < 3; c++) {
                uint32_t bits;
                memcpy(&bits, from + (header->channels == 3 ? c : 0) * sizeof bits, sizeof bits);
                bits = header->big_endian ? bswap_32(bits) : bits;
                memcpy(&pixel[c], &bits, sizeof bits);
            }
            pixel[3] = 1;
        }
    }
}

static uint8_t to_byte(const netpbm_header *header, const uint8_t *sample)
{
    uint32_t white = (uint32_t)header->white;
    uint32_t value = header->sample_bytes == 2 ? sample[0] << 8 | sample[1] : sample[0];
    return (uint8_t)((KILN_MIN(value, white) * 255 + white / 2) / white);
}

static void take_bytes(const netpbm_header *header, const uint8_t *from, kiln_image *out)
{
    uint8_t *to = out->pixels;
    size_t step = header->channels == 3 ? header->sample_bytes : 0;
    for (size_t i = 0; i < kiln_pixels_count(out); i++, from += header->channels * header->sample_bytes)
        for (size_t c = 0; c < kiln_pixels_channels(out->format); c++)
            *to++ = c == 3 ? 255 : to_byte(header, from + c * step);
}

kiln_status kiln_netpbm_decode(const kiln_encoded *in, kiln_image *out, kiln_error *err)
{
    netpbm_header header;
    KILN_TRY(parse_header(in, &header, err));
    if (in->size - header.size <
        (size_t)(header.width * header.height) * header.channels * header.sample_bytes)
        return kiln_fail_truncated(err);
    kiln_format format = header.is_float ? KILN_FORMAT_RGBA32F : kiln_byte_format(in, header.channels == 1);
    KILN_TRY(kiln_pixels_allocate(out, header.width, header.height, format, err));
    (header.is_float ? take_floats : take_bytes)(&header, in->bytes + header.size, out);
    return KILN_OK;
}

kiln_status kiln_pfm_encode(const kiln_image *image, FILE *stream, kiln_error *err)
{
    (void)err;
    bool grey = kiln_pixels_channels(image->format) == 1;
    fprintf(stream, "P%c\n%" PRIu32 " %" PRIu32 "\n-1.0\n", grey ? 'f' : 'F', image->width, image->height);
    for (size_t y = image->height; y-- > 0;)
        for (uint32_t x = 0; x < image->width; x++) {
            float rgb[3];
            kiln_pixels_flatten_float(image, y * image->width + x, rgb);
            fwrite_unlocked(rgb, sizeof(float), grey ? 1 : 3, stream);
        }
    return KILN_OK;
}
