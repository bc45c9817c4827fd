/* pair.h: two images that are being compared, and the error between them, whatever they hold. */
#pragma once

#include "flip.h"

#include <kiln/image.h>
#include <stdbool.h>

typedef enum { KILN_PAIR_BYTES, KILN_PAIR_LIGHT, KILN_PAIR_DEPTH, KILN_PAIR_IDS } kiln_pair_kind;

typedef struct {
    const kiln_image *images[2];
    const kiln_image *mask; /* or NULL */
    kiln_pair_kind kind;
    float peak;        /* the largest value, for the signal-to-noise ratio */
    float first_gain;  /* light is seen at several exposures: this one, */
    float gain_ratio;  /* then each this much more than the last */
    int exposures;     /* 1 for all but light */
    float linear[256]; /* sRGB decoded */
    kiln_flip_patch patches[2];
    kiln_flip *flip;
} kiln_pair;

/* The images and the mask are of one size, and must outlive the pair. */
kiln_status kiln_pair_create(const kiln_image *a, const kiln_image *b, const kiln_image *mask, uint32_t flags,
                             kiln_pair **out, kiln_error *err);
void kiln_pair_destroy(kiln_pair *pair);

/* Pixels are counted along the rows. */
bool kiln_pair_ignores(const kiln_pair *pair, size_t pixel);
/* The errors of the tile whose top left is (x, y). False, leaving them unset, if all are 0. */
bool kiln_pair_errors(kiln_pair *pair, uint32_t x, uint32_t y, kiln_flip_tile errors);
/* The mean square of the differences between a pixel's values, and whether one is more than rounding. */
double kiln_pair_squared_difference(const kiln_pair *pair, size_t pixel, bool *beyond_rounding);
