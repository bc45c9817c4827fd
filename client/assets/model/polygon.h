/* polygon.h: cuts a polygon, which may be concave, into triangles. */
#pragma once

#include <stdint.h>

enum { KILN_POLYGON_MAX_CORNERS = 1024 };

/* `vertices` are 3 or more indices into `positions`. Writes count - 2 triangles, wound as the polygon is, as
 * places in `vertices`. */
void kiln_polygon_triangulate(const float *positions, const uint32_t *vertices, uint32_t count,
                              uint32_t *out);
