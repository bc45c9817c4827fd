#include "reduce.h"

#include "buffer.h"
#include "fail.h"
#include "pixels.h"
#include "srgb.h"

#include <stdlib.h>
#include <string.h>

enum { LEVELS = 1 << 14 }; /* of linear light: enough to tell all sRGB bytes apart */

/* Between bytes and their values. */
typedef struct {
    float values[256];
    uint8_t bytes[LEVELS + 1];
} curve;

typedef struct {
    const kiln_image *image;
    size_t channels;
    curve color, alpha;
    float sums[]; /* of each sample of a row of the image, over the rows that make a new one */
} reducer;

static void make_curve(bool is_srgb, curve *out)
{
    for (size_t i = 0; i < KILN_LENGTH(out->values); i++)
        out->values[i] = is_srgb ? kiln_srgb_decode((float)i / UINT8_MAX) : (float)i / UINT8_MAX;
    size_t byte = 0;
    for (size_t level = 0; level <= LEVELS; level++) {
        while (byte < UINT8_MAX && (float)level / LEVELS > (out->values[byte] + out->values[byte + 1]) / 2)
            byte++;
        out->bytes[level] = byte;
    }
}

/* How much of new pixel `i` is old pixel `old`, when a side goes `from` one length `to` another. */
static float share(size_t old, size_t i, size_t from, size_t to)
{
    return (float)(KILN_MIN((old + 1) * to, (i + 1) * from) - KILN_MAX(old * to, i * from)) / (float)from;
}

static void add_row(reducer *r, size_t y, float weight)
{
    const size_t count = r->image->width * r->channels;
    const uint8_t *bytes = r->image->pixels;
    const float *floats = r->image->pixels;
    if (kiln_pixels_are_bytes(r->image->format))
        for (size_t i = 0; i < count; i++)
            r->sums[i] += weight * (i % 4 == 3 ? &r->alpha : &r->color)->values[bytes[y * count + i]];
    else
        for (size_t i = 0; i < count; i++)
            r->sums[i] += weight * floats[y * count + i];
}

static void store_row(const reducer *r, size_t y, kiln_image *out)
{
    const size_t from = r->image->width, to = out->width;
    const bool is_bytes = kiln_pixels_are_bytes(out->format);
    for (size_t x = 0, at = y * to * r->channels; x < to; x++) {
        float mean[4] = { 0 };
        for (size_t old = x * from / to; old * to < (x + 1) * from; old++)
            for (size_t c = 0; c < r->channels; c++)
                mean[c] += share(old, x, from, to) * r->sums[old * r->channels + c];
        for (size_t c = 0; c < r->channels; c++, at++)
            if (is_bytes)
                ((uint8_t *)out->pixels)[at] =
                    (c == 3 ? &r->alpha : &r->color)->bytes[KILN_MIN(lrintf(mean[c] * LEVELS), LEVELS)];
            else
                ((float *)out->pixels)[at] = mean[c];
    }
}

kiln_status kiln_image_reduce(const kiln_image *image, uint32_t width, uint32_t height, kiln_image *out,
                              kiln_error *err)
{
    KILN_TRY(kiln_pixels_allocate(out, width, height, image->format, err));
    const size_t channels = kiln_pixels_channels(image->format),
                 row_bytes = image->width * channels * sizeof(float);
    reducer *r = malloc(sizeof *r + row_bytes);
    if (!r)
        return kiln_fail_memory(err);
    r->image = image;
    r->channels = channels;
    make_curve(image->format == KILN_FORMAT_SRGBA8, &r->color);
    make_curve(false, &r->alpha);
    for (size_t y = 0; y < height; y++) {
        memset(r->sums, 0, row_bytes);
        for (size_t old = y * image->height / height; old * height < (y + 1) * image->height; old++)
            add_row(r, old, share(old, y, image->height, height));
        store_row(r, y, out);
    }
    free(r);
    return KILN_OK;
}
