/* clip.h: cuts triangles to the near and far planes, and to a little outside the picture. */
#pragma once

#include "raster.h"

/* Zero is ready for use. */
typedef struct {
    KILN_ARRAY(kiln_point) points;
    KILN_ARRAY(uint32_t) indices;
    KILN_ARRAY(uint32_t) sources; /* for each triangle: the number of the one that it is a part of */
} kiln_clipped;

/* Adds what is left of a triangle in clip space. `half` is half the picture's size. False if memory runs out.
 */
bool kiln_clip_triangle(kiln_clipped *out, const f4 corners[3], f4 half, uint32_t source);
void kiln_clipped_finish(kiln_clipped *clipped);
