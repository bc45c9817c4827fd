/* tree.h: a hierarchy of boxes over a ring's corners, so that a search of a huge polygon looks at few. */
#pragma once

#include "ring.h"

typedef struct {
    kiln_point min, max;
} kiln_box;

typedef struct {
    uint64_t *order; /* each corner's Morton code, above its number; sorted */
    kiln_box *boxes; /* node n has the children 2n and 2n + 1 */
    uint32_t count, leaves;
} kiln_corner_tree;

typedef struct {
    bool (*may_hold)(const void *context, const kiln_box *box);
    bool (*visit)(void *context, uint32_t corner); /* true ends the search */
    void *context;
} kiln_corner_search;

/* `with_edges` makes the boxes hold the edge that leaves each corner. False if memory runs out. */
bool kiln_corner_tree_init(kiln_corner_tree *tree, const kiln_ring *ring, bool with_edges);
void kiln_corner_tree_finish(kiln_corner_tree *tree);
/* Says whether a visit ended it. */
bool kiln_corner_tree_search(const kiln_corner_tree *tree, kiln_corner_search search);

/* Whether any of the box is on the line from a to b, or left of it. */
static inline bool kiln_box_reaches_left(const kiln_box *box, kiln_point a, kiln_point b)
{
    const kiln_point leftmost = { b.y > a.y ? box->min.x : box->max.x, b.x > a.x ? box->max.y : box->min.y };
    return kiln_turn(a, b, leftmost) >= 0;
}
