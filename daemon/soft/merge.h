/* merge.h: the cpu geometry path. Items become one run of transformed vertices, holding only the triangles
 * that can be seen and the vertices that those use. */
#pragma once

#include "triangle_cull.h"
#include "view/cull.h"

typedef struct {
    kiln_triangle_cull *cull_triangles;
    KILN_ARRAY(float) screen;
    KILN_ARRAY(uint32_t) kept;
    KILN_ARRAY(uint32_t) order;
    KILN_ARRAY(kiln_position_pack) packs;
    KILN_ARRAY(kiln_vertex_frame) frames;
    KILN_ARRAY(uint32_t) chosen;
    /* For each vertex of the mesh in hand: its number among all that were ever merged. One below `merged`
     * was left by an earlier item, which spares clearing this for each. */
    KILN_ARRAY(uint32_t) numbers;
    uint32_t merged;

    /* The draw being built. Its vertices are at the end of `out`. */
    kiln_buffer *out;
    uint32_t layout, stride, vertex_count;
    kiln_index_array indices;

    /* The pass being built. */
    kiln_triangle_cull_plan cull_plan;

    float grid_steps; /* to a pixel */
    f4 covered;
} kiln_merger;

void kiln_merger_init(kiln_merger *merger);
void kiln_merger_finish(kiln_merger *merger);
const char *kiln_merger_simd(const kiln_merger *merger);

void kiln_merger_begin_pass(kiln_merger *merger, const kiln_camera *camera);
/* Pixels that hold all that was merged in this pass. */
kiln_rect kiln_merger_covered(const kiln_merger *merger, const kiln_camera *camera);

/* Nothing else may add to `out` until the draw is done. */
void kiln_merger_begin_draw(kiln_merger *merger, uint32_t layout, kiln_buffer *out);
/* False if memory runs out. */
bool kiln_merger_add(kiln_merger *merger, const kiln_item *item, const kiln_pvs *pvs, bool double_sided);
