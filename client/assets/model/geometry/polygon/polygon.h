/* polygon.h: cuts a polygon, which may be concave and have holes, into triangles.
 *
 * `vertices` are indices into `positions`. The triangles are written as places in `vertices`, and wound as
 * the outline is. A polygon that crosses itself gets triangles too, though they may not cover it exactly. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* With those of its holes. Too many for an array on the stack. */
enum { KILN_POLYGON_MAX_CORNERS = 1 << 20 };

/* The corner from which a convex polygon of five or more is cut. The two also differ on whether a badly bent
 * quad is concave. The cut shows if a polygon is bent, so each format keeps to its own, or users' baselines
 * fail. */
typedef enum { KILN_FAN_FROM_LAST, KILN_FAN_FROM_FIRST } kiln_fan;

/* Writes count - 2 triangles for 3 or more corners. False if memory runs out. */
bool kiln_polygon_triangulate(const float *positions, const uint32_t *vertices, uint32_t count, kiln_fan fan,
                              uint32_t *out);

/* `vertices` holds the outline and then each hole, wound either way. `counts` has the corners of each of
 * these `loops`; the outline has 3 or more. `out` needs room for as many triangles as there are corners, and
 * two more for each hole. Gives how many it wrote, or 0 if memory runs out. A hole outside the outline is
 * ignored. */
uint32_t kiln_polygon_triangulate_with_holes(const float *positions, const uint32_t *vertices,
                                             const uint32_t *counts, uint32_t loops, uint32_t *out);
