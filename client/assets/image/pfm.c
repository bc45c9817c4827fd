/* pfm.c: Portable Float Map: a short text header, then raw floats, bottom row first. */
#include "buffer.h"
#include "codec.h"
#include "pixels.h"

#include <byteswap.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_HEADER_BYTES = 1024, MAX_EXACT_ID = 1 << 24 };

typedef struct {
    int64_t width, height;
    size_t channels, size;
    bool big_endian;
} pfm_header;

static char *skip_comments(char *at)
{
    while (at += strspn(at, " \t\r\n"), *at == '#')
        at += strcspn(at, "\n");
    return at;
}

static kiln_status parse_header(const kiln_encoded *in, pfm_header *header, kiln_error *err)
{
    char text[MAX_HEADER_BYTES + 1] = "", *at = text + 2;
    memcpy(text, in->bytes, KILN_MIN(in->size, MAX_HEADER_BYTES));
    header->channels = text[1] == 'F' ? 3 : 1;
    header->width = strtoll(skip_comments(at), &at, 10);
    header->height = strtoll(skip_comments(at), &at, 10);

    /* Only the sign of the scale is used, since programs disagree on what its size means. */
    at = skip_comments(at);
    header->big_endian = *at != '-';
    size_t scale_length = strspn(at, "+-.,0123456789eE");
    at += scale_length;
    /* The first float may start with any byte, so the first line says how lines end. */
    if (text[2] == '\r' && text[3] == '\n' && *at == '\r')
        at++;
    header->size = (size_t)(at - text) + 1;
    if (header->size > in->size)
        return kiln_fail_truncated(err);
    if (scale_length == 0 || !*at || !strchr(" \t\r\n", *at))
        return kiln_fail(err, KILN_ERR_FILE, "damaged PFM: the header needs a width, a height and a scale");
    return kiln_pixels_check_size(header->width, header->height, err);
}

kiln_status kiln_pfm_decode(const kiln_encoded *in, kiln_image *out, kiln_error *err)
{
    pfm_header header;
    KILN_TRY(parse_header(in, &header, err));
    size_t pixel_bytes = header.channels * sizeof(float);
    if (in->size - header.size < (size_t)(header.width * header.height) * pixel_bytes)
        return kiln_fail_truncated(err);
    KILN_TRY(kiln_pixels_allocate(out, header.width, header.height, KILN_FORMAT_RGBA32F, err));

    const uint8_t *from = in->bytes + header.size;
    for (size_t y = out->height; y-- > 0;) {
        float *pixel = (float *)out->pixels + y * out->width * 4;
        for (uint32_t x = 0; x < out->width; x++, pixel += 4, from += pixel_bytes) {
            for (size_t c = 0; c < 3; c++) {
                uint32_t bits;
                memcpy(&bits, from + (header.channels == 3 ? c : 0) * sizeof bits, sizeof bits);
                bits = header.big_endian ? bswap_32(bits) : bits;
                memcpy(&pixel[c], &bits, sizeof bits);
            }
            pixel[3] = 1;
        }
    }
    return KILN_OK;
}

kiln_status kiln_pfm_encode(const kiln_image *image, FILE *stream, kiln_error *err)
{
    if (image->format == KILN_FORMAT_R32U)
        KILN_TRY(kiln_pixels_check_ids(image, MAX_EXACT_ID, err));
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
