/* colors.h: the sRGB colours of vertices, on whatever scale a file writes them. */
#pragma once

#include "vectors.h"

/* The value that means 1, judging by the highest in a file. Colours of 0 to 1 often overshoot a little. */
static inline float kiln_color_scale(float highest)
{
    return highest <= 16 ? 1 : highest <= 1024 ? UINT8_MAX : UINT16_MAX;
}

/* These two take four numbers for each colour, and pass over its alpha. */
static inline float kiln_colors_highest(const float *colors, size_t count)
{
    float highest = 0;
    for (size_t i = 0; i < 4 * count; i++)
        highest = i % 4 < 3 && colors[i] > highest ? colors[i] : highest;
    return highest;
}

static inline void kiln_colors_decode(float *colors, size_t count, float scale)
{
    for (size_t i = 0; i < 4 * count; i++)
        if (i % 4 < 3)
            colors[i] = kiln_srgb_decode_clamped(colors[i] / scale);
}
