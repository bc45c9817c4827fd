/* gauges.h: what the daemon draws over a picture to show how its frames are going. `scale` is the display's.
 */
#pragma once

#include "canvas.h"
#include "history.h"

/* They stack in the bottom right corner, where the console leaves them in sight. The first gives its height.
 */
float kiln_draw_lagometer(kiln_canvas *canvas, const kiln_history *history, float scale);
void kiln_draw_stats(kiln_canvas *canvas, const kiln_history *history, float scale, float above_px);
