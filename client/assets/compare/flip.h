/* flip.h: LDR-FLIP (Andersson et al., 2020) at 67 pixels a degree, on one square tile at a time. */
#pragma once

enum {
    KILN_FLIP_TILE = 64,
    KILN_FLIP_REACH = 10, /* a pixel's error depends on the pixels this far from it */
    KILN_FLIP_PATCH = KILN_FLIP_TILE + 2 * KILN_FLIP_REACH
};

typedef float kiln_flip_tile[KILN_FLIP_TILE * KILN_FLIP_TILE];
/* A tile with its surroundings, as planes of linear red, green and blue from 0 to 1. */
typedef float kiln_flip_patch[3][KILN_FLIP_PATCH * KILN_FLIP_PATCH];

/* Filters and working room. One thread at a time. */
typedef struct kiln_flip kiln_flip;

/* NULL if memory runs out. Release it with free. */
kiln_flip *kiln_flip_create(void);
/* Raises each of `errors` to the error between the patches, where that is higher. Uses the patches up. */
void kiln_flip_raise(kiln_flip *flip, kiln_flip_patch a, kiln_flip_patch b, kiln_flip_tile errors);
