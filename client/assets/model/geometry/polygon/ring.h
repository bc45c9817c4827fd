/* ring.h: a polygon in its own plane, as linked rings of corners with the inside on their left. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    double x, y;
} kiln_point;

typedef struct {
    kiln_point at;
    uint32_t place; /* in the caller's list of vertices */
    uint32_t loop;  /* 0 for the outline, and then each hole */
    uint32_t previous, next;
    uint32_t copy; /* the next corner that a bridge has made of this one, or 0 */
    bool is_walked, is_queued, is_clipped;
} kiln_corner;

typedef struct {
    kiln_corner *corners;
    uint32_t count;
} kiln_ring;

/* Twice the triangle's area: positive if c is left of the line from a to b. */
static inline double kiln_turn(kiln_point a, kiln_point b, kiln_point c)
{
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

static inline bool kiln_same_point(kiln_point a, kiln_point b)
{
    return a.x == b.x && a.y == b.y;
}

static inline double kiln_ring_turn(const kiln_ring *ring, const kiln_corner *corner)
{
    return kiln_turn(ring->corners[corner->previous].at, corner->at, ring->corners[corner->next].at);
}

/* Whether a point is between a corner's edges, on their inner side, or on one of them. */
static inline bool kiln_ring_faces(const kiln_ring *ring, const kiln_corner *corner, kiln_point point)
{
    const bool left_of_in = kiln_turn(ring->corners[corner->previous].at, corner->at, point) >= 0;
    const bool left_of_out = kiln_turn(corner->at, ring->corners[corner->next].at, point) >= 0;
    return kiln_ring_turn(ring, corner) > 0 ? left_of_in && left_of_out : left_of_in || left_of_out;
}

static inline void kiln_ring_link(kiln_ring *ring, uint32_t from, uint32_t to)
{
    ring->corners[from].next = to;
    ring->corners[to].previous = from;
}

/* Each of these gives false if memory runs out. */

/* Makes one ring of loops that touch at a corner. That may cut a piece off, as a ring of its own. */
bool kiln_ring_join_touching(kiln_ring *ring);
/* Joins up to `holes` holes to the ring around them, which adds two corners for each. Any other is clipped.
 */
bool kiln_ring_bridge_holes(kiln_ring *ring, uint32_t holes);

bool kiln_ring_clip_ears(kiln_ring *ring, uint32_t *out, uint32_t *triangles);
