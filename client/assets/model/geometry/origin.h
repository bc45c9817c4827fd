/* origin.h: positions far from the origin, as a survey's are. At five million metres floats are half a metre
 * apart, so such a file's meshes are made around a point near them, and a node puts them back. */
#pragma once

#include "builder.h"

/* Stores a file's number as a float, and what that rounds away. */
static inline void kiln_origin_split(double value, float *position, float *remainder)
{
    const volatile float rounded = (float)value; /* or GCC 12, vectorising, leaves out the rounding */
    *position = rounded;
    *remainder = (float)(value - rounded);
}

/* If the positions are far away for their size, moves them near the origin, with their remainders added back.
 * Gives the translation that undoes this exactly, or zero. `remainders` may be NULL. */
vec3s kiln_origin_take_out(float *positions, const float *remainders, size_t count);
