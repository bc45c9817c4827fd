/* holes.c: makes one ring of an outline and its holes.
 *
 * Right of a hole's rightmost corner lies a trapezoid, between the nearest edges above and below. The bridge
 * goes to the corner that ends it. No two holes share a trapezoid, so bridges never cross, and each can be
 * found among the polygon's own edges. */
#include "tree.h"

#include <math.h>
#include <stdlib.h>

enum { FLOOR, CEILING };

typedef struct {
    kiln_point from, to;
    double gap; /* from the hole's corner, straight up or down */
} edge;

typedef struct {
    const kiln_ring *ring;
    const kiln_point *ends; /* of each corner's edge, before any bridge */
    kiln_point start;
    edge sides[2];
    kiln_point limit; /* the nearest corner so far */
    uint32_t target;
} trapezoid;

/* Of two points on a vertical line, the lower counts as further left. */
static bool is_left_of(kiln_point a, kiln_point b)
{
    return a.x < b.x || (a.x == b.x && a.y < b.y);
}

static bool may_hold_side(const void *context, const kiln_box *box)
{
    const trapezoid *t = context;
    return box->min.x <= t->start.x && box->max.x >= t->start.x &&
           box->min.y - t->start.y <= t->sides[CEILING].gap && t->start.y - box->max.y <= t->sides[FLOOR].gap;
}

/* The inside is left of every edge, so a floor runs to the right and a ceiling to the left. */
static bool try_side(void *context, uint32_t corner)
{
    trapezoid *t = context;
    edge e = { t->ring->corners[corner].at, t->ends[corner], 0 };
    const double turn = kiln_turn(e.from, e.to, t->start);
    if (is_left_of(t->start, e.from) == is_left_of(t->start, e.to) || turn < 0)
        return false;
    const bool is_ceiling = is_left_of(t->start, e.from);
    const kiln_point left = is_ceiling ? e.to : e.from, right = is_ceiling ? e.from : e.to;
    e.gap = turn == 0 ? 0 : left.x == t->start.x ? fabs(left.y - t->start.y) : turn / (right.x - left.x);
    edge *best = &t->sides[is_ceiling];
    if (e.gap < best->gap || (e.gap == best->gap && kiln_turn(best->from, best->to, right) > 0))
        *best = e;
    return false;
}

/* The copy of a corner that has the point on its inner side; UINT32_MAX if none has. */
static uint32_t facing_copy(const kiln_ring *ring, uint32_t number, kiln_point point)
{
    do {
        if (kiln_ring_faces(ring, &ring->corners[number], point))
            return number;
        number = ring->corners[number].copy;
    } while (number);
    return UINT32_MAX;
}

static bool may_hold_target(const void *context, const kiln_box *box)
{
    const trapezoid *t = context;
    return box->max.x >= t->start.x && box->min.x <= t->limit.x &&
           kiln_box_reaches_left(box, t->sides[FLOOR].from, t->sides[FLOOR].to) &&
           kiln_box_reaches_left(box, t->sides[CEILING].from, t->sides[CEILING].to);
}

static bool try_target(void *context, uint32_t corner)
{
    trapezoid *t = context;
    const kiln_point at = t->ring->corners[corner].at;
    if (!is_left_of(t->start, at) || is_left_of(t->limit, at) || !may_hold_target(t, &(kiln_box){ at, at }))
        return false;
    const uint32_t copy = facing_copy(t->ring, corner, t->start);
    if (copy != UINT32_MAX) {
        t->limit = at;
        t->target = copy;
    }
    return false;
}

static uint32_t add_copy(kiln_ring *ring, uint32_t corner)
{
    ring->corners[ring->count] = ring->corners[corner];
    return ring->corners[corner].copy = ring->count++;
}

/* The ring then runs over the bridge, round the hole, and back. */
static void add_bridge(kiln_ring *ring, uint32_t target, uint32_t start)
{
    const uint32_t target_again = add_copy(ring, target), start_again = add_copy(ring, start);
    kiln_ring_link(ring, target_again, ring->corners[target].next);
    kiln_ring_link(ring, ring->corners[start].previous, start_again);
    kiln_ring_link(ring, start_again, target_again);
    kiln_ring_link(ring, target, start);
}

static bool bridge_hole(kiln_ring *ring, const kiln_corner_tree *tree, const kiln_point *ends, uint32_t start)
{
    trapezoid t = { ring,
                    ends,
                    ring->corners[start].at,
                    { { .gap = INFINITY }, { .gap = INFINITY } },
                    .target = UINT32_MAX };
    kiln_corner_tree_search(tree, (kiln_corner_search){ may_hold_side, try_side, &t });
    if (isinf(t.sides[FLOOR].gap) || isinf(t.sides[CEILING].gap))
        return false;
    t.limit =
        is_left_of(t.sides[FLOOR].to, t.sides[CEILING].from) ? t.sides[FLOOR].to : t.sides[CEILING].from;
    kiln_corner_tree_search(tree, (kiln_corner_search){ may_hold_target, try_target, &t });
    start = facing_copy(ring, start, t.limit);
    if (t.target == UINT32_MAX || start == UINT32_MAX)
        return false;
    add_bridge(ring, t.target, start);
    return true;
}

/* Walks round one ring. A hole is wound clockwise, and gives its rightmost corner; any other UINT32_MAX. */
static uint32_t find_start(kiln_ring *ring, uint32_t first)
{
    kiln_corner *corners = ring->corners;
    uint32_t best = first;
    double area = 0;
    for (uint32_t i = first; !corners[i].is_walked; i = corners[i].next) {
        corners[i].is_walked = true;
        area += kiln_turn(corners[first].at, corners[i].at, corners[corners[i].next].at);
        if (is_left_of(corners[best].at, corners[i].at) ||
            (kiln_same_point(corners[best].at, corners[i].at) && kiln_ring_turn(ring, &corners[i]) < 0))
            best = i;
    }
    return area < 0 ? best : UINT32_MAX;
}

/* `starts` has room for every corner. */
static void bridge_all(kiln_ring *ring, const kiln_corner_tree *tree, const kiln_point *ends,
                       uint32_t *starts, uint32_t most)
{
    uint32_t count = 0, strays = 0;
    for (uint32_t i = 0; i < ring->count; i++)
        count += (starts[count] = find_start(ring, i)) != UINT32_MAX;
    for (uint32_t i = 0; i < count; i++)
        if (i - strays == most || !bridge_hole(ring, tree, ends, starts[i]))
            starts[strays++] = starts[i];
    while (strays--)
        for (uint32_t i = starts[strays]; !ring->corners[i].is_clipped; i = ring->corners[i].next)
            ring->corners[i].is_clipped = true;
}

bool kiln_ring_bridge_holes(kiln_ring *ring, uint32_t holes)
{
    kiln_corner_tree tree;
    kiln_point *ends = calloc(ring->count, sizeof *ends);
    uint32_t *starts = calloc(ring->count, sizeof *starts);
    const bool has_room = kiln_corner_tree_init(&tree, ring, true) && ends && starts;
    for (uint32_t i = 0; has_room && i < ring->count; i++)
        ends[i] = ring->corners[ring->corners[i].next].at;
    if (has_room)
        bridge_all(ring, &tree, ends, starts, holes);
    kiln_corner_tree_finish(&tree);
    free(ends);
    free(starts);
    return has_room;
}
