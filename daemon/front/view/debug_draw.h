/* debug_draw.h: what helps a person to see a scene: the highlight, and those values of debug.view that show
 * its geometry. Each function is false if memory or time runs out. */
#pragma once

#include "context.h"

/* Before anything is recorded: changes the view's settings as its aid needs. Gives the features to draw with.
 */
uint64_t kiln_debug_draw_prepare(kiln_view_context *v);
/* Once the items are known: the lines and pictures to draw among the sprites. */
bool kiln_debug_draw_add_sprites(kiln_view_context *v, kiln_sprite_array *sprites);
/* The wires and the outline. */
bool kiln_debug_draw_record(kiln_view_context *v);
