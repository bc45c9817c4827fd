/* merge.h: the cpu geometry path. Items become runs of transformed vertices, holding only the triangles that
 * can be seen and the vertices that those use.
 *
 * Items are queued, and then merged a wave at a time: selected, given their places, and written. Threads may
 * share the first and the last of those steps, and the result is the same however the waves fall. */
#pragma once

#include "selection.h"
#include "small_triangles.h"
#include "thread_pool.h"

enum { KILN_MERGE_TASKS = 3 * KILN_MERGE_THREADS };

typedef struct {
    kiln_draw draw;
    size_t slot;    /* in the frame's draws, unless it is soft */
    bool is_soft;   /* it goes into the frame's soft geometry */
    bool is_placed; /* its vertices have begun */
    uint32_t stride, vertex_count;
} kiln_merged_draw;

typedef struct {
    kiln_item *item;
    uint32_t draw, work;
    kiln_selection selection;
    uint32_t first_vertex; /* in its draw */
    size_t first_index;
} kiln_queued_item;

typedef struct {
    kiln_selector selector;
    size_t first, end; /* of the queue */
    box points;        /* the bounds of those that it has written */
    bool failed;
} kiln_merge_task;

struct kiln_merger {
    /* The list being built. */
    kiln_merge_plan plan;
    kiln_triangle_cull_plan cull_plan;
    float grid_steps; /* to a pixel */
    f4 covered;
    kiln_small_triangles small;
    KILN_ARRAY(kiln_merged_draw) draws;
    KILN_ARRAY(uint32_t) indices; /* of those that are not soft */

    KILN_ARRAY(kiln_queued_item) queue;
    uint64_t queued_work;
    kiln_merge_task tasks[KILN_MERGE_TASKS];
    kiln_thread_pool alone; /* it has no workers */
};

/* Whether the view's colour has merged the item already, for the same camera and with all that is needed. */
static inline bool kiln_merger_reuses(const kiln_merger *merger, const kiln_item *item)
{
    return merger->plan.is_for_data && item->soft_run &&
           (!merger->plan.with_normals ||
            merger->plan.frame->soft.runs.items[item->soft_run - 1].has_normals ||
            !(item->mesh->layout >> KILN_NORMALS & 1));
}
