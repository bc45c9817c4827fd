/* overlay.h: a frame's text and 2D, from its records to each view's marks. docs/overlay.md is the manual. */
#pragma once

#include "canvas.h"
#include "scene/scene.h"

/* Zero is ready for use. */
typedef struct {
    kiln_canvas canvas;
    KILN_ARRAY(struct kiln_overlay_item) items;    /* the frame's quads and texts, in order */
    KILN_ARRAY(struct kiln_awaited_frame) awaited; /* the targets of the frames at the back end */
} kiln_overlay;

/* Checks the body's 2D records, and passes over the others. The overlay then points into the body. */
kiln_status kiln_overlay_read(kiln_overlay *overlay, const kiln_store *store, kiln_blob body,
                              kiln_error *err);
/* Adds what was read to the frame's views, which were made from these kiln_views. */
kiln_status kiln_overlay_record(kiln_overlay *overlay, const kiln_view_array *views, kiln_frame *frame,
                                kiln_job *job, kiln_error *err);
/* When any job returns from the back end: adds a frame to the histories of its targets. */
void kiln_overlay_conclude(kiln_overlay *overlay, const kiln_store *store, const kiln_job *job);
/* The answer to a request to measure. */
kiln_status kiln_overlay_measure(kiln_overlay *overlay, const kiln_change *request, json_t **out,
                                 kiln_error *err);
void kiln_overlay_finish(kiln_overlay *overlay);
