/* batch.h: from items to draws. Sorts them, and joins neighbours that can share a draw: as instances on the
 * gpu path, or as merged vertices on the cpu path. */
#pragma once

#include "deadline.h"
#include "merge.h"
#include "small_triangles.h"
#include "sprites.h"

typedef struct {
    kiln_merger merger;
    KILN_ARRAY(kiln_sorted) keys;
    uint64_t frame_serial;

    /* The frame being built. */
    kiln_frame *frame;
    kiln_job *job;
    kiln_deadline deadline;
} kiln_batcher;

typedef struct {
    const kiln_camera *camera;
    const kiln_item_array *items; /* kiln_item */
    uint64_t features;            /* those of the pass and of the view */
    bool cpu_path;
    const kiln_view_uniforms *uniforms; /* the camera's share is added here */
    kiln_sprite_queue *sprites;         /* to draw among the see-through items; may be NULL */
    const kiln_pvs *pvs;
    kiln_small_triangles *fine; /* takes the items that are marked so; may be NULL */
} kiln_pass_plan;

void kiln_batcher_init(kiln_batcher *batcher);
void kiln_batcher_finish(kiln_batcher *batcher);
void kiln_batcher_begin_frame(kiln_batcher *batcher, kiln_frame *frame, kiln_job *job, double allowed_s);
/* Widens `covered`, if given, to hold what the pass draws. False if memory or time runs out. */
bool kiln_batch(kiln_batcher *batcher, const kiln_pass_plan *plan, kiln_pass *out, kiln_rect *covered);
