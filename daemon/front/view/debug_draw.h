/* debug_draw.h: what helps a person to see a scene: the highlight, and those values of debug.view that show
 * its geometry. Each function is false if memory or time runs out. */
#pragma once

#include "context.h"

/* Before anything is recorded: changes the view's settings as its aid needs. Gives the features to draw with.
 */
uint64_t kiln_aids_prepare(kiln_viewing *v);
/* Once the items are known: the lines and pictures to draw among the sprites. */
bool kiln_aids_add_sprites(kiln_viewing *v, kiln_sprite_array *sprites);
/* The wires and the outline. */
bool kiln_aids_record(kiln_viewing *v);
