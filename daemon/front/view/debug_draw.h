/* debug_draw.h: what helps a person to see a scene: the highlight, and those values of debug.view that show
 * its geometry. Each function is false if memory or time runs out. */
#pragma once

#include "context.h"

/* Before anything is recorded: changes the view's settings and shading mode as its debug view needs. */
void kiln_debug_draw_prepare(kiln_view_context *v);
/* Once the items are known: the lines and pictures to draw among the sprites. */
bool kiln_debug_draw_add_sprites(kiln_view_context *v, kiln_sprite_array *sprites);
bool kiln_debug_draw_add_wireframe(kiln_view_context *v);
/* Fills in the pass, which has no draws if nothing is highlighted. */
bool kiln_debug_draw_record_outline(kiln_view_context *v, kiln_pass *out);
