/* sampling.h: evenly spread samples of the hemisphere about +Z. */
#pragma once

#include "vector.h"

/* Of the index-th of `count` samples: how much of the distribution is nearer the pole. */
static inline float kiln_sample_share(uint32_t index, uint32_t count)
{
    return ((float)index + 0.5F) / (float)count;
}

/* At that cosine from the pole, on a Fibonacci spiral, which is even however few the samples are. */
static inline f4 kiln_sample_direction(uint32_t index, float cosine)
{
    const float turn = 2 * (float)M_PI * fmodf((float)index * 0.618034F, 1);
    const float sine = sqrtf(fmaxf(1 - cosine * cosine, 0));
    return (f4){ sine * cosf(turn), sine * sinf(turn), cosine };
}

/* The normal of a GGX facet, drawn in proportion to its projected area. */
static inline f4 kiln_sample_facet(uint32_t index, float share, float alpha)
{
    return kiln_sample_direction(index, sqrtf((1 - share) / (1 + (alpha * alpha - 1) * share)));
}

static inline f4 kiln_mirror(f4 to_eye, f4 normal)
{
    return 2 * dot3(to_eye, normal) * normal - to_eye;
}
