/* srgb.h: the sRGB curve, which goes on above 1. */
#pragma once

#include <math.h>

static inline float kiln_srgb_decode(float value)
{
    return value <= 0.04045F ? value / 12.92F : powf((value + 0.055F) / 1.055F, 2.4F);
}

static inline float kiln_srgb_encode(float value)
{
    return value <= 0.0031308F ? value * 12.92F : 1.055F * powf(value, 1 / 2.4F) - 0.055F;
}
