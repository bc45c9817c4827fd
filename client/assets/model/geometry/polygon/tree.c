#include "tree.h"
#include "buffer.h"
#include "keys.h"

#include <math.h>
#include <stdlib.h>

enum { LEAF_CORNERS = 16, GRID_BITS = 16 };

static const kiln_box no_box = { { INFINITY, INFINITY }, { -INFINITY, -INFINITY } };

static void widen(kiln_box *box, kiln_point min, kiln_point max)
{
    box->min = (kiln_point){ KILN_MIN(box->min.x, min.x), KILN_MIN(box->min.y, min.y) };
    box->max = (kiln_point){ KILN_MAX(box->max.x, max.x), KILN_MAX(box->max.y, max.y) };
}

/* The cell that a coordinate falls in, with a zero between each two of its bits. */
static uint64_t spread_cell(double value, double min, double max)
{
    const uint32_t cell = max > min ? (uint32_t)((value - min) / (max - min) * ((1 << GRID_BITS) - 1)) : 0;
    uint64_t bits = 0;
    for (int i = 0; i < GRID_BITS; i++)
        bits |= (uint64_t)(cell >> i & 1) << 2 * i;
    return bits;
}

static void sort_corners(kiln_corner_tree *tree, const kiln_ring *ring)
{
    kiln_box all = no_box;
    for (uint32_t i = 0; i < ring->count; i++)
        widen(&all, ring->corners[i].at, ring->corners[i].at);
    for (uint32_t i = 0; i < ring->count; i++) {
        const kiln_point at = ring->corners[i].at;
        tree->order[i] =
            spread_cell(at.x, all.min.x, all.max.x) << 33 | spread_cell(at.y, all.min.y, all.max.y) << 32 | i;
    }
    qsort(tree->order, tree->count, sizeof *tree->order, kiln_compare_keys);
}

bool kiln_corner_tree_init(kiln_corner_tree *tree, const kiln_ring *ring, bool with_edges)
{
    *tree = (kiln_corner_tree){ .count = ring->count, .leaves = 1 };
    while (tree->leaves * LEAF_CORNERS < tree->count)
        tree->leaves *= 2;
    tree->order = calloc(tree->count, sizeof *tree->order);
    tree->boxes = calloc(tree->leaves, 2 * sizeof *tree->boxes);
    if (!tree->order || !tree->boxes)
        return false;
    sort_corners(tree, ring);
    for (uint32_t node = 0; node < 2 * tree->leaves; node++)
        tree->boxes[node] = no_box;
    for (uint32_t i = 0; i < tree->count; i++) {
        const kiln_corner *corner = &ring->corners[(uint32_t)tree->order[i]];
        kiln_box *leaf = &tree->boxes[tree->leaves + i / LEAF_CORNERS];
        widen(leaf, corner->at, corner->at);
        if (with_edges)
            widen(leaf, ring->corners[corner->next].at, ring->corners[corner->next].at);
    }
    for (uint32_t node = 2 * tree->leaves - 1; node > 1; node--)
        widen(&tree->boxes[node / 2], tree->boxes[node].min, tree->boxes[node].max);
    return true;
}

void kiln_corner_tree_finish(kiln_corner_tree *tree)
{
    free(tree->order);
    free(tree->boxes);
}

static bool search_leaf(const kiln_corner_tree *tree, kiln_corner_search search, uint32_t leaf)
{
    for (uint32_t i = leaf * LEAF_CORNERS; i < KILN_MIN(tree->count, (leaf + 1) * LEAF_CORNERS); i++)
        if (search.visit(search.context, (uint32_t)tree->order[i]))
            return true;
    return false;
}

bool kiln_corner_tree_search(const kiln_corner_tree *tree, kiln_corner_search search)
{
    uint32_t pending[32] = { 1 };
    for (uint32_t depth = 1; depth;) {
        const uint32_t node = pending[--depth];
        if (!search.may_hold(search.context, &tree->boxes[node]))
            continue;
        if (node < tree->leaves) {
            pending[depth++] = 2 * node + 1;
            pending[depth++] = 2 * node;
        } else if (search_leaf(tree, search, node - tree->leaves)) {
            return true;
        }
    }
    return false;
}
