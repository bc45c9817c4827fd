/* draw.h: issuing a frame's draws into the current target. */
#pragma once

#include "gl.h"

void kiln_draws_set_camera(kiln_gl *gl, const kiln_draw_list *list);
/* The same, and turns on the depth test, which kiln_draws_end turns off. */
void kiln_draws_begin(kiln_gl *gl, const kiln_draw_list *list);
/* The list's draws from `first` up to `end`. */
void kiln_draws_issue(kiln_gl *gl, const kiln_draw_list *list, uint32_t first, uint32_t end);
void kiln_draws_end(void);
/* All three, for the whole list. */
void kiln_draws_run(kiln_gl *gl, const kiln_draw_list *list);
/* Sets a draw's program and uniforms, but none of its vertices. False after an error. */
bool kiln_draw_prepare(kiln_gl *gl, const kiln_draw *draw);
/* Draws the depth of those that occlude, so that what they hide is not shaded. */
void kiln_draws_occlude(kiln_gl *gl, const kiln_draw_list *list);
/* Has later draws read kiln_vertex items from the stream. */
void kiln_corners_bind(kiln_gl *gl, size_t offset);
