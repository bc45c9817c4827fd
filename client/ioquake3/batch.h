/* batch.h: gathers consecutive polygons that are drawn alike, in the world or on the screen. */
#pragma once

#include <kiln/types.h>
#include <stdbool.h>

typedef struct {
    kiln_material material;
    kiln_texture texture; /* on the screen, in place of a material */
    kiln_shader_inputs inputs;
    uint32_t flags; /* in the world, KILN_ENTITY_* */
    uint32_t is_2d, reserved;
} batch_style;

/* The polygon is convex, and clockwise like the game's. One with nothing to be drawn with is left out. */
void batch_add(const batch_style *style, const kiln_vertex *corners, int count);
/* Call it before the frame's mask changes, and before a view is added. */
void batch_flush(void);
void batch_discard(void);
