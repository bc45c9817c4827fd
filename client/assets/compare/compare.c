/* compare.c: sums the errors between two images, judges them, and paints them. */
#include "desc.h"
#include "format.h"
#include "pair.h"
#include "pixels.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { TILE = KILN_FLIP_TILE, DEFAULT_BAD_PIXELS = 4 };

#define DEFAULT_MEAN 0.04F
#define DEFAULT_SHIFTED 0.0005F
#define DEFAULT_BAD_ERROR 0.2F
#define SHIFTED_ERROR 0.05F

typedef struct {
    kiln_compare_desc limits; /* with the defaults filled in */
    kiln_comparison result;
    double error_sum, square_sum;
    kiln_image heat_map; /* has no pixels if none is wanted */
} tally;

static float or_default(float value, float initial)
{
    return value == 0 ? initial : fmaxf(value, 0);
}

static kiln_status resolve(const kiln_compare_desc *desc, kiln_compare_desc *out, kiln_error *err)
{
    if (desc)
        KILN_TRY(kiln_desc_read(out, sizeof *out, desc, "kiln_compare_desc", err));
    if (!(out->max_mean <= 1 && out->max_shifted <= 1 && out->bad_error <= 1))
        return kiln_fail(err, KILN_ERR_INVALID,
                         "max_mean, max_shifted and bad_error are %g, %g and %g; use 0 to 1", out->max_mean,
                         out->max_shifted, out->bad_error);
    out->max_mean = or_default(out->max_mean, DEFAULT_MEAN);
    out->max_shifted = or_default(out->max_shifted, DEFAULT_SHIFTED);
    out->bad_error = or_default(out->bad_error, DEFAULT_BAD_ERROR);
    return KILN_OK;
}

static kiln_status check_image(const char *role, const kiln_image *image, const kiln_image *expected,
                               kiln_error *err)
{
    if (!image || !image->pixels || kiln_pixels_count(image) == 0 || kiln_pixel_bytes(image->format) == 0)
        return kiln_fail(err, KILN_ERR_INVALID, "the %s has no pixels, or no kiln_format", role);
    if (image->width != expected->width || image->height != expected->height)
        return kiln_fail(err, KILN_ERR_INVALID,
                         "the %s is %" PRIu32 "x%" PRIu32 " pixels, and %" PRIu32 "x%" PRIu32
                         " were expected",
                         role, image->width, image->height, expected->width, expected->height);
    return kiln_pixels_check_size(image->width, image->height, err);
}

static kiln_status check(const kiln_image *expected, const kiln_image *actual, const kiln_image *mask,
                         kiln_error *err)
{
    KILN_TRY(check_image("expected image", expected, expected, err));
    KILN_TRY(check_image("image", actual, expected, err));
    if (!mask)
        return KILN_OK;
    KILN_TRY(check_image("mask", mask, expected, err));
    if (!kiln_pixels_are_bytes(mask->format))
        return kiln_fail(err, KILN_ERR_INVALID, "the mask must have 8-bit pixels");
    return KILN_OK;
}

/* Black through purple and orange to pale yellow. The root makes a faint error visible. */
static void paint(float error, uint8_t rgba[4])
{
    static const float ramp[][3] = { { 0, 0, 0 },     { 50, 16, 104 },  { 150, 44, 128 },
                                     { 236, 92, 88 }, { 254, 180, 96 }, { 255, 252, 200 } };
    size_t last = KILN_LENGTH(ramp) - 1;
    float at = sqrtf(fminf(error, 1)) * (float)last;
    size_t below = KILN_MIN((size_t)at, last - 1);
    for (int c = 0; c < 3; c++)
        rgba[c] = (uint8_t)(ramp[below][c] + (ramp[below + 1][c] - ramp[below][c]) * (at - (float)below));
}

/* Counts what the mask leaves, and starts the heat map: black, and slate where the mask is. */
static void lay_ground(const kiln_pair *pair, tally *t)
{
    static const uint8_t grounds[2][4] = { { 0, 0, 0, 255 }, { 40, 60, 70, 255 } };
    size_t count = kiln_pixels_count(pair->images[0]);
    t->result.pixels = (uint32_t)count;
    for (size_t i = 0; (pair->mask || t->heat_map.pixels) && i < count; i++) {
        bool ignored = kiln_pair_ignores(pair, i);
        t->result.pixels -= ignored;
        if (t->heat_map.pixels)
            memcpy((uint8_t *)t->heat_map.pixels + i * 4, grounds[ignored], 4);
    }
}

static void add_pixel(const kiln_pair *pair, size_t pixel, float error, tally *t)
{
    bool beyond_rounding;
    t->square_sum += kiln_pair_squared_difference(pair, pixel, &beyond_rounding);
    t->error_sum += error;
    t->result.flip_max = KILN_MAX(t->result.flip_max, error);
    t->result.bad_pixels += error > t->limits.bad_error;
    t->result.shifted_pixels += error > SHIFTED_ERROR && error <= t->limits.bad_error && beyond_rounding;
    if (t->heat_map.pixels)
        paint(error, (uint8_t *)t->heat_map.pixels + pixel * 4);
}

static void add_tile(kiln_pair *pair, uint32_t x, uint32_t y, tally *t)
{
    const kiln_image *image = pair->images[0];
    kiln_flip_tile errors;
    if (!kiln_pair_errors(pair, x, y, errors))
        return;
    for (size_t row = 0; row < KILN_MIN(TILE, image->height - y); row++)
        for (size_t column = 0; column < KILN_MIN(TILE, image->width - x); column++) {
            size_t pixel = (y + row) * image->width + x + column;
            if (!kiln_pair_ignores(pair, pixel))
                add_pixel(pair, pixel, errors[row * TILE + column], t);
        }
}

static void judge(tally *t, double peak)
{
    kiln_comparison *r = &t->result;
    const kiln_compare_desc *limits = &t->limits;
    double shifted = (double)r->shifted_pixels / r->pixels;
    r->flip_mean = t->error_sum / r->pixels;
    r->psnr = 10 * log10(peak * peak * r->pixels / t->square_sum);
    if (r->bad_pixels > (uint32_t)limits->max_bad_pixels)
        snprintf(r->reason, sizeof r->reason, "%" PRIu32 " %s strongly wrong, and the limit is %" PRId32,
                 r->bad_pixels, r->bad_pixels == 1 ? "pixel is" : "pixels are", limits->max_bad_pixels);
    else if (r->flip_mean > limits->max_mean)
        snprintf(r->reason, sizeof r->reason, "the mean error is %.3g, and the limit is %g", r->flip_mean,
                 limits->max_mean);
    else if (shifted > limits->max_shifted)
        snprintf(r->reason, sizeof r->reason, "%.3g%% of the pixels have shifted, and the limit is %g%%",
                 100 * shifted, 100 * limits->max_shifted);
    r->passed = !r->reason[0];
}

static kiln_status measure(kiln_pair *pair, tally *t, kiln_error *err)
{
    const int32_t usual = pair->kind == KILN_PAIR_IDS ? 0 : DEFAULT_BAD_PIXELS;
    t->limits.max_bad_pixels = t->limits.max_bad_pixels ? KILN_MAX(t->limits.max_bad_pixels, 0) : usual;
    lay_ground(pair, t);
    if (t->result.pixels == 0)
        return kiln_fail(err, KILN_ERR_INVALID,
                         "the mask hides every pixel; only what is to be ignored is white");
    for (uint32_t y = 0; y < pair->images[0]->height; y += TILE)
        for (uint32_t x = 0; x < pair->images[0]->width; x += TILE)
            add_tile(pair, x, y, t);
    judge(t, pair->peak);
    return KILN_OK;
}

static kiln_status compare(const kiln_image *expected, const kiln_image *actual, bool paints, tally *t,
                           kiln_error *err)
{
    KILN_TRY(check(expected, actual, t->limits.mask, err));
    if (paints)
        KILN_TRY(
            kiln_pixels_allocate(&t->heat_map, expected->width, expected->height, KILN_FORMAT_SRGBA8, err));
    kiln_pair *pair = NULL;
    kiln_status status = kiln_pair_create(expected, actual, t->limits.mask, t->limits.flags, &pair, err);
    if (status == KILN_OK)
        status = measure(pair, t, err);
    kiln_pair_destroy(pair);
    return status;
}

kiln_status kiln_image_compare(const kiln_image *expected, const kiln_image *actual,
                               const kiln_compare_desc *desc, kiln_comparison *out, kiln_image *heat_map,
                               kiln_error *err)
{
    if (heat_map)
        *heat_map = (kiln_image){ 0 };
    if (!out || out->size < offsetof(kiln_comparison, flip_mean))
        return kiln_fail(err, KILN_ERR_INVALID, "set out->size to sizeof(kiln_comparison)");
    tally t = { 0 };
    kiln_status status = resolve(desc, &t.limits, err);
    if (status == KILN_OK)
        status = compare(expected, actual, heat_map != NULL, &t, err);
    if (status != KILN_OK) {
        kiln_image_finish(&t.heat_map);
        t.result = (kiln_comparison){ 0 };
    }
    t.result.size = out->size;
    memcpy(out, &t.result, KILN_MIN(out->size, sizeof *out));
    if (heat_map)
        *heat_map = t.heat_map;
    return status;
}
