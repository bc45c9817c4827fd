/* radiance.c: Radiance pictures (.hdr): text lines, then pixels of three mantissas and a shared exponent. */
#include "buffer.h"
#include "codec.h"
#include "pixels.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    EXPONENT_BIAS = 128 + 8, /* the 8 makes the mantissas whole numbers */
    MIN_CODED_LENGTH = 8,    /* only scanlines of these lengths can be run-length coded */
    MAX_CODED_LENGTH = 0x7fff,
    RUN_MARK = 128,
    MAX_RUN = 127,
    MAX_LITERALS = 128,
    LINE_BYTES = 128 /* of a header line; the rest is ignored */
};

typedef uint8_t rgbe[4];

typedef struct {
    const uint8_t *at, *end;
} cursor;

/* One half of a resolution line such as "-Y 512 +X 1024". */
typedef struct {
    char sign, name;
    int64_t count;
} axis;

static bool is_codable(size_t length)
{
    return length >= MIN_CODED_LENGTH && length <= MAX_CODED_LENGTH;
}

static size_t bytes_left(const cursor *in)
{
    return (size_t)(in->end - in->at);
}

static kiln_status take_line(cursor *in, char line[LINE_BYTES], kiln_error *err)
{
    const uint8_t *end = memchr(in->at, '\n', bytes_left(in));
    if (!end)
        return kiln_fail_truncated(err);
    size_t length = (size_t)(end - in->at);
    if (length > 0 && end[-1] == '\r')
        length--;
    snprintf(line, LINE_BYTES, "%.*s", (int)KILN_MIN(length, LINE_BYTES - 1), in->at);
    in->at = end + 1;
    return KILN_OK;
}

static bool take_axis(char **text, axis *out)
{
    char *at = *text + strspn(*text, " \t");
    if ((at[0] != '+' && at[0] != '-') || (at[1] != 'X' && at[1] != 'Y'))
        return false;
    *out = (axis){ .sign = at[0], .name = at[1], .count = strtoll(at + 2, text, 10) };
    return true;
}

static kiln_status parse_header(cursor *in, axis *across, axis *along, kiln_error *err)
{
    char line[LINE_BYTES], *at = line;
    do {
        KILN_TRY(take_line(in, line, err));
        if (strncmp(line, "FORMAT=", 7) == 0 && !strstr(line, "32-bit_rle_rgbe"))
            return kiln_fail(err, KILN_ERR_UNSUPPORTED, "it has %s; only 32-bit_rle_rgbe can be read", line);
    } while (line[0]);
    KILN_TRY(take_line(in, line, err));
    if (!take_axis(&at, across) || !take_axis(&at, along) || across->name == along->name)
        return kiln_fail(err, KILN_ERR_FILE, "damaged Radiance file: no line such as \"-Y 512 +X 1024\"");
    return KILN_OK;
}

static kiln_status fail_scanline(kiln_error *err)
{
    return kiln_fail(err, KILN_ERR_FILE, "damaged Radiance file: a scanline has the wrong length");
}

static kiln_status take_coded_channel(cursor *in, rgbe *line, size_t length, int channel, kiln_error *err)
{
    for (size_t x = 0; x < length;) {
        if (bytes_left(in) == 0)
            return kiln_fail_truncated(err);
        size_t count = *in->at++;
        bool is_run = count > RUN_MARK;
        count -= is_run ? RUN_MARK : 0;
        if (count == 0 || count > length - x)
            return fail_scanline(err);
        size_t stored = is_run ? 1 : count;
        if (bytes_left(in) < stored)
            return kiln_fail_truncated(err);
        for (size_t i = 0; i < count; i++)
            line[x++][channel] = in->at[is_run ? 0 : i];
        in->at += stored;
    }
    return KILN_OK;
}

/* Whole pixels, among which (1, 1, 1, n) repeats the last one. Several such in a row give the count's
 * higher bytes. */
static kiln_status take_flat_scanline(cursor *in, rgbe *line, size_t length, kiln_error *err)
{
    unsigned shift = 0;
    for (size_t x = 0; x < length; in->at += sizeof(rgbe)) {
        if (bytes_left(in) < sizeof(rgbe))
            return kiln_fail_truncated(err);
        if (x == 0 || memcmp(in->at, "\1\1\1", 3) != 0) {
            memcpy(line[x++], in->at, sizeof(rgbe));
            shift = 0;
            continue;
        }
        size_t count = (size_t)in->at[3] << shift;
        if (shift > 8 || count > length - x)
            return fail_scanline(err);
        for (; count > 0; count--, x++)
            memcpy(line[x], line[x - 1], sizeof(rgbe));
        shift += 8;
    }
    return KILN_OK;
}

static kiln_status take_scanline(cursor *in, rgbe *line, size_t length, kiln_error *err)
{
    const uint8_t *mark = in->at;
    if (!is_codable(length) || bytes_left(in) < sizeof(rgbe) || mark[0] != 2 || mark[1] != 2 || mark[2] > 127)
        return take_flat_scanline(in, line, length, err);
    if ((size_t)(mark[2] << 8 | mark[3]) != length)
        return fail_scanline(err);
    in->at += sizeof(rgbe);
    for (int channel = 0; channel < 4; channel++)
        KILN_TRY(take_coded_channel(in, line, length, channel, err));
    return KILN_OK;
}

/* How many pixels into the image the nth step on an axis is. Radiance's Y points up. */
static size_t offset_on(axis on, size_t n, size_t width)
{
    bool forward = on.sign == (on.name == 'X' ? '+' : '-');
    return (forward ? n : (size_t)on.count - 1 - n) * (on.name == 'X' ? 1 : width);
}

static kiln_status take_pixels(cursor *in, axis across, axis along, rgbe *line, kiln_image *out,
                               kiln_error *err)
{
    float scales[256] = { 0 };
    for (int exponent = 1; exponent < 256; exponent++)
        scales[exponent] = ldexpf(1, exponent - EXPONENT_BIAS);

    for (size_t n = 0; n < (size_t)across.count; n++) {
        KILN_TRY(take_scanline(in, line, (size_t)along.count, err));
        float *start = (float *)out->pixels + 4 * offset_on(across, n, out->width);
        for (size_t i = 0; i < (size_t)along.count; i++) {
            float *pixel = start + 4 * offset_on(along, i, out->width);
            for (int c = 0; c < 3; c++)
                pixel[c] = line[i][c] * scales[line[i][3]];
            pixel[3] = 1;
        }
    }
    return KILN_OK;
}

kiln_status kiln_radiance_decode(const kiln_encoded *in, kiln_image *out, kiln_error *err)
{
    cursor from = { in->bytes, in->bytes + in->size };
    axis across, along;
    KILN_TRY(parse_header(&from, &across, &along, err));
    bool rows = along.name == 'X';
    KILN_TRY(kiln_pixels_allocate(out, (rows ? along : across).count, (rows ? across : along).count,
                                  KILN_FORMAT_RGBA32F, err));
    rgbe *line = calloc((size_t)along.count, sizeof *line);
    kiln_status status = line ? take_pixels(&from, across, along, line, out, err) : kiln_fail_memory(err);
    free(line);
    return status;
}

/* Rounds to the nearest that the format has. */
static void to_rgbe(const float rgb[3], rgbe out)
{
    const float least = 0x1p-119F, most = 0xffp119F;
    float clean[3], peak = 0;
    for (int c = 0; c < 3; c++) {
        clean[c] = rgb[c] > least ? KILN_MIN(rgb[c], most) : 0;
        peak = KILN_MAX(peak, clean[c]);
    }
    int exponent;
    if (frexpf(peak, &exponent) * 256 >= 255.5F)
        exponent++;
    float scale = ldexpf(256, -exponent);
    for (int c = 0; c < 3; c++)
        out[c] = (uint8_t)lrintf(clean[c] * scale);
    out[3] = peak > 0 ? (uint8_t)(exponent + 128) : 0;
}

/* Shorter runs cost more than the literals that they would interrupt. */
static bool starts_run(rgbe *line, size_t x, size_t length, int channel)
{
    return x + 2 < length && line[x][channel] == line[x + 1][channel] &&
           line[x][channel] == line[x + 2][channel];
}

static void put_coded_channel(rgbe *line, size_t length, int channel, FILE *stream)
{
    for (size_t x = 0, count; x < length; x += count) {
        bool is_run = starts_run(line, x, length, channel);
        size_t most = KILN_MIN(length - x, is_run ? MAX_RUN : MAX_LITERALS);
        for (count = 1; count < most; count++)
            if (is_run ? line[x + count][channel] != line[x][channel]
                       : starts_run(line, x + count, length, channel))
                break;
        putc_unlocked((int)count + (is_run ? RUN_MARK : 0), stream);
        for (size_t i = 0; i < (is_run ? 1 : count); i++)
            putc_unlocked(line[x + i][channel], stream);
    }
}

static void put_scanline(rgbe *line, size_t length, FILE *stream)
{
    if (!is_codable(length)) {
        fwrite(line, sizeof *line, length, stream);
        return;
    }
    fwrite((rgbe){ 2, 2, length >> 8, length & 0xff }, sizeof(rgbe), 1, stream);
    for (int channel = 0; channel < 4; channel++)
        put_coded_channel(line, length, channel, stream);
}

kiln_status kiln_radiance_encode(const kiln_image *image, FILE *stream, kiln_error *err)
{
    rgbe *line = calloc(image->width, sizeof *line);
    if (!line)
        return kiln_fail_memory(err);
    fprintf(stream, "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y %" PRIu32 " +X %" PRIu32 "\n", image->height,
            image->width);
    for (size_t y = 0; y < image->height; y++) {
        for (uint32_t x = 0; x < image->width; x++) {
            float rgb[3];
            kiln_pixels_flatten_float(image, y * image->width + x, rgb);
            to_rgbe(rgb, line[x]);
        }
        put_scanline(line, image->width, stream);
    }
    free(line);
    return KILN_OK;
}
