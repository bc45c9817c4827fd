/* overlay.h: draws a window's overlay over its picture. The presenter's thread calls these, with its context.
 */
#pragma once

#include "window.h"

/* Zero has nothing to draw. Its objects go with the context. */
typedef struct {
    unsigned program, glyphs, list;
    bool is_shown;
} kiln_overlay_layer;

/* Takes the overlay, in the place of the last. NULL is none. */
void kiln_overlay_layer_set(kiln_overlay_layer *layer, kiln_window_overlay *overlay);
void kiln_overlay_layer_draw(const kiln_overlay_layer *layer, int width, int height);
