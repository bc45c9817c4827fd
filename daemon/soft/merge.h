/* merge.h: the cpu geometry path. Items become one run of transformed vertices, holding only the triangles
 * that can be seen and the vertices that those use. */
#pragma once

#include "deform.h"
#include "small_triangles.h"
#include "triangle_cull.h"

struct kiln_merger {
    kiln_triangle_cull *cull_triangles;

    /* Scratch, for the item in hand. */
    KILN_ARRAY(float) screen;
    KILN_ARRAY(uint32_t) kept, order, chosen;
    KILN_ARRAY(kiln_position_pack) packs;
    KILN_ARRAY(kiln_vertex_frame) frames;
    /* For each vertex of its mesh: its number among all that were ever merged. One below `merged`
     * was left by an earlier item, which spares clearing this for each. */
    KILN_ARRAY(uint32_t) numbers;
    uint32_t merged;

    /* The draw being built. Its vertices are at the end of `out`. */
    kiln_draw *draw;
    kiln_buffer *out;
    uint32_t layout, stride, vertex_count;
    KILN_ARRAY(uint32_t) indices;

    /* The list being built. */
    kiln_merge_plan plan;
    kiln_triangle_cull_plan cull_plan;
    float grid_steps; /* to a pixel */
    f4 covered;
    kiln_small_triangles small;
};
