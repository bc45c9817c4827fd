/* cost.h: rough estimates of the device's work, by which pieces.h divides a frame. They must be right only to
 * within ten times or so, and no pixel depends on them. */
#pragma once

#include "gl.h"

/* In the current view. `custom` may be NULL. */
kiln_cost kiln_program_cost(const kiln_gl *gl, const kiln_program_key *key, const kiln_custom *custom);
double kiln_clear_ns(const kiln_gl *gl);

/* These count fragments for a kiln_divisible_draw, from a sample of its primitives. The context of the first
 * is a kiln_draw, and those of the others are the frame's array of kiln_overlay_quad and of kiln_vertex. */
double kiln_count_draw_fragments(const kiln_gl *gl, const void *context, kiln_draw_part part);
double kiln_count_quad_fragments(const kiln_gl *gl, const void *context, kiln_draw_part part);
double kiln_count_2d_fragments(const kiln_gl *gl, const void *context, kiln_draw_part part);
