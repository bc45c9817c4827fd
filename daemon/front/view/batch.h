/* batch.h: from items to draws. Sorts them, and joins neighbours that can share a draw: as instances on the
 * gpu path, or as merged vertices on the cpu path. */
#pragma once

#include "deadline.h"
#include "pvs.h"
#include "soft.h"
#include "sprites.h"

typedef struct {
    kiln_merger *merger;
    kiln_sorted_array keys, triangle_keys;

    /* The frame being recorded. */
    kiln_frame *frame;
    kiln_job *job;
    kiln_timings *stats;
    kiln_thread_pool *helpers; /* may be NULL */
    kiln_deadline deadline;
    uint64_t triangles_left; /* that may yet be merged */

} kiln_batcher;

typedef struct {
    kiln_frame_view *view;
    const kiln_camera *camera;
    const kiln_view_uniforms *uniforms; /* the camera's share is added here */
    const kiln_pvs *pvs;
    kiln_item_array *items;
    kiln_shading_mode mode;
    uint32_t view_features;
    bool has_glass;
    kiln_sprite_queue *sprites; /* to draw among the see-through items; may be NULL */
    kiln_rect *covered;         /* is widened to hold what is drawn; may be NULL */
    bool has_data_after;        /* kiln_batch_raster follows, for the same camera */
    bool merges, with_normals;  /* the batcher sets these */
} kiln_batch_plan;

/* False if memory runs out. */
bool kiln_batcher_init(kiln_batcher *batcher);
void kiln_batcher_finish(kiln_batcher *batcher);
/* `holds_others` says that other sessions must wait until the frame is recorded. */
void kiln_batcher_begin_frame(kiln_batcher *batcher, kiln_frame *frame, kiln_job *job, double allowed_s,
                              bool holds_others);
/* False if memory or time runs out. */
bool kiln_batch(kiln_batcher *batcher, kiln_batch_plan *plan, kiln_draw_list *out);
/* The same for a KILN_PASS_READ_RASTER. */
bool kiln_batch_raster(kiln_batcher *batcher, kiln_batch_plan *plan, kiln_pass *out);
/* Whether the frame has time left to merge these, which are then counted against that. */
bool kiln_batcher_may_merge(kiln_batcher *batcher, const kiln_item_array *items);
