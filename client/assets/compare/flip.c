#include "flip.h"

#include <math.h>
#include <stdlib.h>

enum { TILE = KILN_FLIP_TILE, REACH = KILN_FLIP_REACH, PATCH = KILN_FLIP_PATCH, TAPS = 2 * REACH + 1 };

#define PIXELS_PER_DEGREE 67.0206
#define NEGLIGIBLE_WEIGHT 1e-8F

typedef struct {
    float weights[TAPS];
} kernel;

/* What the eye makes of a tile. */
typedef struct {
    kiln_flip_tile y, x_minus_y, y_minus_z, y_minus_z_narrow;
    kiln_flip_tile edge[2], point[2]; /* along x and y */
} percept;

struct kiln_flip {
    kernel luminance, red_green, blue_wide, blue_narrow;
    float wide_share; /* of the blue-yellow filter, which is the sum of two Gaussians */
    kernel smooth, edge, point;
    float largest_distance;
    float rows[PATCH * TILE]; /* filtered across, not yet down */
    percept seen[2];
};

/* ---- Colour. X, Y and Z are relative to D65 white. ---- */

static const float rgb_to_xyz[3][3] = { { 0.4338954F, 0.3762424F, 0.1898622F },
                                        { 0.2126368F, 0.7151830F, 0.0721802F },
                                        { 0.0177524F, 0.1094656F, 0.8727819F } };
static const float xyz_to_rgb[3][3] = { { 3.0803420F, -1.5373990F, -0.5429430F },
                                        { -0.9211784F, 1.8759300F, 0.0452484F },
                                        { 0.0528813F, -0.2040112F, 1.1511299F } };

static inline float dot(const float a[3], const float b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static float lab_curve(float t)
{
    const float knee = 6.0F / 29;
    return t > knee * knee * knee ? cbrtf(t) : t / (3 * knee * knee) + 4.0F / 29;
}

/* L*a*b*, with the chroma of dark colours reduced (the Hunt effect). */
static void to_lab(const float rgb[3], float lab[3])
{
    float x = lab_curve(dot(rgb_to_xyz[0], rgb)), y = lab_curve(dot(rgb_to_xyz[1], rgb));
    float z = lab_curve(dot(rgb_to_xyz[2], rgb));
    lab[0] = 116 * y - 16;
    lab[1] = 5 * lab[0] * (x - y);
    lab[2] = 2 * lab[0] * (y - z);
}

static float length(float x, float y)
{
    return sqrtf(x * x + y * y);
}

static float distance(const float rgb_a[3], const float rgb_b[3])
{
    float a[3], b[3];
    to_lab(rgb_a, a);
    to_lab(rgb_b, b);
    return powf(fabsf(a[0] - b[0]) + length(a[1] - b[1], a[2] - b[2]), 0.7F);
}

/* ---- Filters ---- */

/* Scales the positive weights to sum to 1 and the negative ones to -1. Returns what the first summed to. */
static float normalize(kernel *k)
{
    float positive = 0, negative = 0;
    for (int i = 0; i < TAPS; i++)
        *(k->weights[i] > 0 ? &positive : &negative) += fabsf(k->weights[i]);
    for (int i = 0; i < TAPS; i++)
        if (k->weights[i] != 0)
            k->weights[i] /= k->weights[i] > 0 ? positive : negative;
    return positive;
}

/* One Gaussian of a contrast sensitivity function. Returns its volume in two dimensions. */
static float make_sensitivity(kernel *k, double a, double b)
{
    for (int i = 0; i < TAPS; i++) {
        double degrees = (i - REACH) / PIXELS_PER_DEGREE;
        k->weights[i] = (float)exp(-M_PI * M_PI * degrees * degrees / b);
    }
    float sum = normalize(k);
    return (float)(a * sqrt(M_PI / b)) * sum * sum;
}

static void make_feature_detectors(kiln_flip *flip)
{
    const float sigma = (float)(0.041 * PIXELS_PER_DEGREE);
    int radius = (int)ceilf(3 * sigma);
    for (int x = -radius; x <= radius; x++) {
        float t = (float)x / sigma, gaussian = expf(-t * t / 2);
        flip->smooth.weights[REACH + x] = gaussian;
        flip->edge.weights[REACH + x] = -t * gaussian;
        flip->point.weights[REACH + x] = (t * t - 1) * gaussian;
    }
    normalize(&flip->smooth);
    normalize(&flip->edge);
    normalize(&flip->point);
}

kiln_flip *kiln_flip_create(void)
{
    kiln_flip *flip = calloc(1, sizeof *flip);
    if (!flip)
        return NULL;
    make_sensitivity(&flip->luminance, 1, 0.0047);
    make_sensitivity(&flip->red_green, 1, 0.0053);
    float wide = make_sensitivity(&flip->blue_wide, 34.1, 0.04);
    float narrow = make_sensitivity(&flip->blue_narrow, 13.5, 0.025);
    flip->wide_share = wide / (wide + narrow);
    make_feature_detectors(flip);
    flip->largest_distance = distance((float[]){ 0, 1, 0 }, (float[]){ 0, 0, 1 });
    return flip;
}

/* Makes rows of a tile's width. Taps are tap_step apart in the input, and its rows row_step apart. */
static void convolve(const kernel *k, const float *restrict in, size_t tap_step, size_t row_step, size_t rows,
                     float *restrict out)
{
    enum { RUN = 32 }; /* as many sums as stay in registers */
    size_t skip = 0;
    while (fabsf(k->weights[skip]) < NEGLIGIBLE_WEIGHT)
        skip++;
    for (size_t at = 0; at < rows * TILE; at += RUN) {
        const float *from = in + at / TILE * row_step + at % TILE;
        float sums[RUN] = { 0 };
        for (size_t tap = skip; tap < TAPS - skip; tap++)
#pragma GCC unroll 32
            for (size_t x = 0; x < RUN; x++)
                sums[x] += k->weights[tap] * from[tap * tap_step + x];
        for (size_t x = 0; x < RUN; x++)
            out[at + x] = sums[x];
    }
}

static void filter(kiln_flip *flip, const float *plane, const kernel *across, const kernel *down, float *out)
{
    convolve(across, plane, 1, PATCH, PATCH, flip->rows);
    convolve(down, flip->rows, TILE, TILE, TILE, out);
}

static void perceive(kiln_flip *flip, kiln_flip_patch planes, percept *out)
{
    for (size_t i = 0; i < (size_t)PATCH * PATCH; i++) {
        const float rgb[3] = { planes[0][i], planes[1][i], planes[2][i] };
        float y = dot(rgb_to_xyz[1], rgb);
        planes[0][i] = y;
        planes[1][i] = dot(rgb_to_xyz[0], rgb) - y;
        planes[2][i] = y - dot(rgb_to_xyz[2], rgb);
    }
    filter(flip, planes[0], &flip->luminance, &flip->luminance, out->y);
    filter(flip, planes[1], &flip->red_green, &flip->red_green, out->x_minus_y);
    filter(flip, planes[2], &flip->blue_wide, &flip->blue_wide, out->y_minus_z);
    filter(flip, planes[2], &flip->blue_narrow, &flip->blue_narrow, out->y_minus_z_narrow);
    filter(flip, planes[0], &flip->edge, &flip->smooth, out->edge[0]);
    filter(flip, planes[0], &flip->point, &flip->smooth, out->point[0]);
    filter(flip, planes[0], &flip->smooth, &flip->edge, out->edge[1]);
    convolve(&flip->point, flip->rows, TILE, TILE, TILE, out->point[1]);
}

/* ---- The error ---- */

static void seen_color(const kiln_flip *flip, const percept *p, size_t i, float rgb[3])
{
    float blue = flip->wide_share * p->y_minus_z[i] + (1 - flip->wide_share) * p->y_minus_z_narrow[i];
    const float xyz[3] = { p->y[i] + p->x_minus_y[i], p->y[i], p->y[i] - blue };
    for (int c = 0; c < 3; c++) {
        float value = dot(xyz_to_rgb[c], xyz);
        rgb[c] = value < 0 ? 0 : value > 1 ? 1 : value;
    }
}

static float error_at(const kiln_flip *flip, size_t i)
{
    const percept *a = &flip->seen[0], *b = &flip->seen[1];
    float rgb_a[3], rgb_b[3];
    seen_color(flip, a, i, rgb_a);
    seen_color(flip, b, i, rgb_b);
    if (rgb_a[0] == rgb_b[0] && rgb_a[1] == rgb_b[1] && rgb_a[2] == rgb_b[2])
        return 0;
    float d = distance(rgb_a, rgb_b) / flip->largest_distance;
    float color = d < 0.4F ? d * (0.95F / 0.4F) : 0.95F + (d - 0.4F) * (0.05F / 0.6F);

    float edge = fabsf(length(a->edge[0][i], a->edge[1][i]) - length(b->edge[0][i], b->edge[1][i]));
    float point = fabsf(length(a->point[0][i], a->point[1][i]) - length(b->point[0][i], b->point[1][i]));
    return powf(color, 1 - sqrtf((edge > point ? edge : point) * (float)M_SQRT1_2));
}

void kiln_flip_raise(kiln_flip *flip, kiln_flip_patch a, kiln_flip_patch b, kiln_flip_tile errors)
{
    perceive(flip, a, &flip->seen[0]);
    perceive(flip, b, &flip->seen[1]);
    for (size_t i = 0; i < (size_t)TILE * TILE; i++) {
        float error = error_at(flip, i);
        errors[i] = error > errors[i] ? error : errors[i];
    }
}
