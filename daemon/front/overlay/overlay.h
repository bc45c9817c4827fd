/* overlay.h: from a frame's quads, texts and 2D triangles to the overlay pass of one view. docs/overlay.md is
 * the manual.
 */
#pragma once

#include "canvas.h"
#include "scene/scene.h"

/* Before a frame's first view. Any failure stays in the canvas's `error` until then. */
void kiln_overlay_begin_frame(kiln_canvas *canvas, const kiln_store *store, kiln_frame *frame, kiln_job *job);
/* Fills in the pass from a range of the scene's 2D items, and the gauges that `gauges` asks for if it is
 * given. The pass has no runs if there is nothing to draw. False on failure. */
bool kiln_overlay_record(kiln_canvas *canvas, const kiln_scene *scene, const kiln_submitted_view *view,
                         kiln_span items, const kiln_settings *gauges, kiln_pass *out);
/* The answer to a request to measure. */
kiln_status kiln_overlay_measure(kiln_canvas *canvas, const kiln_change *request, json_t **out,
                                 kiln_error *err);
