/* selection.h: the first half of merging an item: finds the triangles that may show, and the vertices that
 * those use. Several selectors may work at once. */
#pragma once

#include "triangle_cull.h"
#include "view/item.h"

/* Zero is ready for use. */
typedef struct {
    /* For each item in turn: its vertices, by first use, and its triangles, as places in that list. */
    KILN_ARRAY(uint32_t) vertices, indices;
    f4 covered; /* as for kiln_triangle_cull */

    /* Scratch, for the item in hand. */
    KILN_ARRAY(float) screen;
    KILN_ARRAY(uint32_t) kept, chosen;
    KILN_ARRAY(uint64_t) marks;
    kiln_position_pack_array packs;
    /* For each vertex of its mesh: its number among all that were ever selected, from 1. One up to `numbered`
     * was left by an earlier item, which spares clearing this for each. */
    KILN_ARRAY(uint32_t) numbers;
    uint32_t numbered;
} kiln_selector;

typedef struct {
    uint32_t vertices, triangles;
    bool is_dense;
} kiln_selection;

/* `cull_plan` has the camera's share, and `spans` is what the item points into. False if memory runs out. */
bool kiln_select(kiln_selector *selector, const kiln_triangle_cull_plan *cull_plan, const kiln_item *item,
                 const kiln_span *spans, bool double_sided, kiln_selection *out);
void kiln_selector_finish(kiln_selector *selector);
