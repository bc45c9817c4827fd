/* spacing.h: how far apart the points of a cloud are. */
#pragma once

#include <kiln/types.h>

/* The diameter of discs that close nearly all the gaps, where the points are samples of a surface. It is 0 if
 * they are too few to be that. The time that it takes has a bound, whatever their count. */
float kiln_closing_diameter(const float *positions, uint32_t count);
