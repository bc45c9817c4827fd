/* touches.c: where two loops share a point, each corner there faces the other. Exchanging the edges that
 * leave them gives two corners that do not overlap. */
#include "tree.h"

typedef struct {
    kiln_ring *ring;
    uint32_t corner;
} touch;

static bool holds_corner(const void *context, const kiln_box *box)
{
    const touch *t = context;
    const kiln_point at = t->ring->corners[t->corner].at;
    return box->min.x <= at.x && at.x <= box->max.x && box->min.y <= at.y && at.y <= box->max.y;
}

static bool try_exchange(void *context, uint32_t number)
{
    const touch *t = context;
    const kiln_corner *corners = t->ring->corners, own = corners[t->corner], other = corners[number];
    if (other.loop <= own.loop || !kiln_same_point(own.at, other.at) ||
        !kiln_ring_faces(t->ring, &own, corners[other.previous].at) ||
        !kiln_ring_faces(t->ring, &own, corners[other.next].at))
        return false;
    kiln_ring_link(t->ring, t->corner, other.next);
    kiln_ring_link(t->ring, number, own.next);
    return true;
}

bool kiln_ring_join_touching(kiln_ring *ring)
{
    kiln_corner_tree tree;
    const bool has_room = kiln_corner_tree_init(&tree, ring, false);
    for (touch t = { ring, 0 }; has_room && t.corner < ring->count; t.corner++)
        kiln_corner_tree_search(&tree, (kiln_corner_search){ holds_corner, try_exchange, &t });
    kiln_corner_tree_finish(&tree);
    return has_room;
}
