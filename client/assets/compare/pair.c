#include "pair.h"
#include "srgb.h"

#include "buffer.h"
#include "fail.h"
#include "format.h"
#include "pixels.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { TILE = KILN_FLIP_TILE, REACH = KILN_FLIP_REACH, PATCH = KILN_FLIP_PATCH };
enum { MAX_EXPOSURES = 12, STOPS = 256, STOP_OF_ONE = 128 };

#define DEPTH_GAIN 20.0F
#define FLOAT_ROUNDING 0.002F /* two steps of a half float */
#define BRIGHT 2.1189F        /* the light that the tone curve shows as 0.85 */

/* A pixel as it is stored, with grey spread and a missing alpha opaque. Bytes stay from 0 to 255. */
static inline void fetch(const kiln_image *image, size_t pixel, float rgba[4])
{
    size_t channels = kiln_pixels_channels(image->format), at = pixel * channels;
    bool bytes = kiln_pixels_are_bytes(image->format);
    rgba[3] = bytes ? 255 : 1;
    for (size_t c = 0; c < channels; c++)
        rgba[c] =
            bytes ? (float)((const uint8_t *)image->pixels)[at + c] : ((const float *)image->pixels)[at + c];
    if (channels == 1)
        rgba[1] = rgba[2] = rgba[0];
}

static bool same(float a, float b)
{
    return a == b || (isnan(a) && isnan(b));
}

static bool is_grey(const kiln_image *image)
{
    for (size_t i = 0; i < kiln_pixels_count(image); i++) {
        float p[4];
        fetch(image, i, p);
        if (!same(p[0], p[1]) || !same(p[0], p[2]) || p[3] != 1)
            return false;
    }
    return true;
}

/* Ids that were written to a file of floats. */
static bool is_whole(const kiln_image *image)
{
    for (size_t i = 0; i < kiln_pixels_count(image); i++) {
        float p[4];
        fetch(image, i, p);
        if (!(p[0] >= 0 && p[0] <= (float)UINT32_MAX && p[0] == floorf(p[0])))
            return false;
    }
    return true;
}

static kiln_pair_kind kind_of(const kiln_image *a, const kiln_image *b, uint32_t flags)
{
    if (kiln_pixels_are_bytes(a->format))
        return KILN_PAIR_BYTES;
    if (a->format == KILN_FORMAT_R32U)
        return KILN_PAIR_IDS;
    if (flags & KILN_COMPARE_COLOR || !is_grey(a) || !is_grey(b))
        return KILN_PAIR_LIGHT;
    return is_whole(a) && is_whole(b) ? KILN_PAIR_IDS : KILN_PAIR_DEPTH;
}

bool kiln_pair_ignores(const kiln_pair *pair, size_t pixel)
{
    if (!pair->mask)
        return false;
    float p[4];
    fetch(pair->mask, pixel, p);
    return p[0] >= 128 && p[1] >= 128 && p[2] >= 128 && p[3] >= 128;
}

/* As in HDR-FLIP, exposures run from the one that suits the brightest pixel to the one that suits the
 * median. Black is left out, as most of a picture may be background. */
static void survey_floats(kiln_pair *pair)
{
    size_t counts[STOPS + 1] = { 0 }, lit = 0;
    pair->peak = 0;
    for (int side = 0; side < 2; side++)
        for (size_t i = 0; i < kiln_pixels_count(pair->images[0]); i++) {
            float p[4];
            fetch(pair->images[side], i, p);
            float level = fmaxf(fabsf(p[0]), fmaxf(fabsf(p[1]), fabsf(p[2])));
            if (!isnormal(level) || kiln_pair_ignores(pair, i))
                continue;
            pair->peak = fmaxf(pair->peak, level);
            counts[ilogbf(level) + STOP_OF_ONE]++;
            lit++;
        }
    if (!lit)
        pair->peak = 1;
    int median = 0;
    for (size_t below = 0; median < STOPS && (below += counts[median]) * 2 <= lit;)
        median++;
    float range = fmaxf(log2f(pair->peak) - (float)(median - STOP_OF_ONE), 1);
    pair->exposures = KILN_MIN((int)ceilf(range) + 1, MAX_EXPOSURES);
    pair->first_gain = BRIGHT / pair->peak;
    pair->gain_ratio = exp2f(range / (float)(pair->exposures - 1));
}

kiln_status kiln_pair_create(const kiln_image *a, const kiln_image *b, const kiln_image *mask, uint32_t flags,
                             kiln_pair **out, kiln_error *err)
{
    bool ids = a->format == KILN_FORMAT_R32U;
    if (kiln_pixels_are_bytes(a->format) != kiln_pixels_are_bytes(b->format) ||
        ids != (b->format == KILN_FORMAT_R32U))
        return kiln_fail(err, KILN_ERR_INVALID,
                         "the images hold different things: compare 8-bit pixels, floats and ids each with "
                         "their own kind");
    kiln_pair *pair = *out = malloc(sizeof *pair);
    if (!pair)
        return kiln_fail_memory(err);
    *pair = (kiln_pair){ .images = { a, b }, .mask = mask, .kind = kind_of(a, b, flags), .exposures = 1 };
    pair->peak = pair->kind == KILN_PAIR_BYTES ? 255 : 1;
    if (pair->kind == KILN_PAIR_DEPTH || pair->kind == KILN_PAIR_LIGHT)
        survey_floats(pair);
    for (int i = 0; i < 256; i++) {
        float v = (float)i / 255;
        pair->linear[i] = kiln_srgb_decode(v);
    }
    pair->flip = kiln_flip_create();
    return pair->flip ? KILN_OK : kiln_fail_memory(err);
}

void kiln_pair_destroy(kiln_pair *pair)
{
    if (pair)
        free(pair->flip);
    free(pair);
}

static uint32_t clamp(int64_t at, uint32_t count)
{
    return (uint32_t)KILN_MAX(0, KILN_MIN(at, (int64_t)count - 1));
}

static bool patch_is_identical(const kiln_pair *pair, uint32_t x, uint32_t y)
{
    const kiln_image *a = pair->images[0], *b = pair->images[1];
    size_t bytes = kiln_pixel_bytes(a->format);
    if (bytes != kiln_pixel_bytes(b->format))
        return false;
    size_t left = clamp((int64_t)x - REACH, a->width), right = KILN_MIN(x + TILE + REACH, a->width);
    for (size_t row = clamp((int64_t)y - REACH, a->height); row < KILN_MIN(y + TILE + REACH, a->height);
         row++) {
        size_t at = (row * a->width + left) * bytes;
        if (memcmp((const char *)a->pixels + at, (const char *)b->pixels + at, (right - left) * bytes) != 0)
            return false;
    }
    return true;
}

/* Narkowicz's fit to ACES, as HDR-FLIP uses it. What is not a number, or is below 0, shows as black. */
static float tone_curve(float light)
{
    float x = light > 0 ? 0.6F * KILN_MIN(light, 100) : 0;
    return KILN_MIN(x * (2.51F * x + 0.03F) / (x * (2.43F * x + 0.59F) + 0.14F), 1);
}

/* Fills the patches with the images as they look over a backdrop of 0 or 1. Says whether it shows. */
static bool fill_patches(kiln_pair *pair, uint32_t x, uint32_t y, float gain, float backdrop)
{
    const kiln_image *first = pair->images[0];
    bool shows = false;
    for (int64_t i = 0; i < (int64_t)PATCH * PATCH; i++) {
        size_t pixel = (size_t)clamp(y + i / PATCH - REACH, first->height) * first->width +
                       clamp(x + i % PATCH - REACH, first->width);
        /* The same pixel on both sides keeps an ignored difference from spreading to its neighbours. */
        bool ignored = kiln_pair_ignores(pair, pixel);
        for (int side = 0; side < 2; side++) {
            float p[4];
            fetch(pair->images[ignored ? 0 : side], pixel, p);
            float alpha = pair->kind == KILN_PAIR_BYTES ? p[3] / 255 : p[3] > 0 ? KILN_MIN(p[3], 1) : 0;
            float behind = backdrop * (1 - alpha);
            shows |= alpha < 1;
            for (int c = 0; c < 3; c++)
                pair->patches[side][c][i] = pair->kind == KILN_PAIR_BYTES
                                                ? pair->linear[(int)(p[c] * alpha + 255 * behind + 0.5F)]
                                                : tone_curve(p[c] * gain) * alpha + behind;
        }
    }
    return shows;
}

static float relative_difference(float a, float b)
{
    if (same(a, b))
        return 0;
    return isfinite(a) && isfinite(b) ? fabsf(a - b) / fmaxf(fabsf(a), fabsf(b)) : 1;
}

/* The error that needs no neighbours. In light, it is for the values that a tone curve would hide. */
static float own_error(const kiln_pair *pair, size_t pixel)
{
    const kiln_image *a = pair->images[0], *b = pair->images[1];
    if (a->format == KILN_FORMAT_R32U)
        return ((const uint32_t *)a->pixels)[pixel] != ((const uint32_t *)b->pixels)[pixel];
    float p[4], q[4], error = 0;
    fetch(a, pixel, p);
    fetch(b, pixel, q);
    if (pair->kind == KILN_PAIR_IDS)
        return p[0] != q[0];
    for (int c = 0; c < 4; c++) {
        float difference = relative_difference(p[c], q[c]);
        if (pair->kind == KILN_PAIR_DEPTH || !isfinite(p[c]) || !isfinite(q[c]))
            error = fmaxf(error, DEPTH_GAIN * difference);
        else if (p[c] < 0 || q[c] < 0)
            error = fmaxf(error, fabsf(p[c] - q[c]) / pair->peak);
    }
    return fminf(error, 1);
}

bool kiln_pair_errors(kiln_pair *pair, uint32_t x, uint32_t y, kiln_flip_tile errors)
{
    if (patch_is_identical(pair, x, y))
        return false;
    const kiln_image *first = pair->images[0];
    memset(errors, 0, sizeof(kiln_flip_tile));
    if (pair->kind != KILN_PAIR_BYTES)
        for (size_t row = 0; row < KILN_MIN(TILE, first->height - y); row++)
            for (size_t column = 0; column < KILN_MIN(TILE, first->width - x); column++)
                errors[row * TILE + column] = own_error(pair, (y + row) * first->width + x + column);
    if (pair->kind == KILN_PAIR_DEPTH || pair->kind == KILN_PAIR_IDS)
        return true;

    float gain = pair->first_gain;
    for (int i = 0; i < pair->exposures; i++, gain *= pair->gain_ratio) {
        bool translucent = fill_patches(pair, x, y, gain, 0);
        kiln_flip_raise(pair->flip, pair->patches[0], pair->patches[1], errors);
        if (translucent && i == 0) {
            fill_patches(pair, x, y, gain, 1);
            kiln_flip_raise(pair->flip, pair->patches[0], pair->patches[1], errors);
        }
    }
    return true;
}

double kiln_pair_squared_difference(const kiln_pair *pair, size_t pixel, bool *beyond_rounding)
{
    if (pair->kind == KILN_PAIR_IDS)
        return *beyond_rounding = own_error(pair, pixel) > 0;
    bool bytes = pair->kind == KILN_PAIR_BYTES;
    float p[4], q[4], opaque = bytes ? 255 : 1;
    fetch(pair->images[0], pixel, p);
    fetch(pair->images[1], pixel, q);
    double sum = 0;
    *beyond_rounding = false;
    for (int c = 0; c < 4; c++) {
        float a = c < 3 ? p[c] * (p[3] / opaque) : p[c], b = c < 3 ? q[c] * (q[3] / opaque) : q[c];
        double difference = same(a, b) ? 0 : isfinite(a - b) ? a - b : pair->peak;
        *beyond_rounding |= bytes ? fabs(difference) > 1.5 : relative_difference(a, b) > FLOAT_ROUNDING;
        sum += difference * difference;
    }
    return sum / 3;
}
