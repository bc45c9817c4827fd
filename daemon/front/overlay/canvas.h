/* canvas.h: gathers one view's quads and texts as overlay quads, in as few draws as their images allow.
 *
 * Drawing cannot fail: the first fault is kept in `error`, and the rest is then left undone. */
#pragma once

#include "atlas.h"
#include "paragraph.h"
#include "scene/vertices.h"

typedef struct {
    kiln_typesetter *setter;
    kiln_atlas atlas;

    const kiln_store *store;
    kiln_frame *frame;
    kiln_job *job;
    float size[2];
    kiln_error error;
    KILN_ARRAY(kiln_overlay_quad) quads;
    kiln_vertex_array corners;
    KILN_ARRAY(kiln_overlay_run) runs;
    KILN_ARRAY(const kiln_triangles_2d *)
    material_runs; /* the first triangles of each run that has a material */
    kiln_rect bounds;
    KILN_ARRAY(kiln_paragraph) paragraphs; /* scratch: those of one text */
} kiln_canvas;

void kiln_canvas_begin(kiln_canvas *canvas, uint32_t width, uint32_t height);
/* These take what has passed its checks. */
void kiln_canvas_quad(kiln_canvas *canvas, const kiln_quad *quad);
void kiln_canvas_text(kiln_canvas *canvas, const kiln_text *text, kiln_blob utf8);
void kiln_canvas_triangles(kiln_canvas *canvas, const kiln_triangles_2d *triangles,
                           const kiln_vertex *corners);
/* Needs only the store. */
kiln_extent kiln_canvas_measure(kiln_canvas *canvas, const kiln_text *text, kiln_blob utf8);
/* Puts it all in the frame, for a pass to draw. `time_s` is for materials. */
void kiln_canvas_end(kiln_canvas *canvas, double time_s, kiln_pass *out);
void kiln_canvas_finish(kiln_canvas *canvas);

/* ---- For this folder's files ---- */

/* Adds the draws of the runs that have materials. False if memory runs out. */
bool kiln_canvas_record_materials(kiln_canvas *canvas, double time_s, kiln_pass *pass);

/* The pixels that a clip from this anchor leaves of the canvas. */
kiln_rect kiln_canvas_clip(const kiln_canvas *canvas, const float anchor[2], const float clip[4]);
/* Gives the quad its area, and adds it unless that is empty. */
void kiln_canvas_add(kiln_canvas *canvas, kiln_overlay_quad *added, kiln_rect area, kiln_rect clip,
                     uint32_t texture);
void kiln_color_to_bytes(const float color[4], uint8_t out[4]);

static inline bool kiln_is_all_zero(const float values[4])
{
    return values[0] == 0 && values[1] == 0 && values[2] == 0 && values[3] == 0;
}
