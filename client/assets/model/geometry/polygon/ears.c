/* ears.c: ear clipping. An ear is a convex corner whose triangle holds no other corner. Clipping one can
 * change only whether its two neighbours are ears, so a queue holds the corners that are yet to be tried. */
#include "buffer.h"
#include "tree.h"

#include <math.h>
#include <stdlib.h>

/* Past this a fan's slivers are slow to test and to draw, so every other corner is clipped, round by round.
 */
enum { MOST_FAN_CORNERS = 1024, FORCED_CHOICES = 64, ROUND_SHARE = 16 };

typedef struct {
    kiln_ring *ring;
    kiln_corner_tree tree;
    uint32_t *queue, head, queued; /* circular, with room for every corner */
    uint32_t left, cursor;         /* how many corners are still in the ring, and one of them */
    uint32_t *out;
} clipper;

typedef struct {
    const kiln_ring *ring;
    kiln_point points[3];
    kiln_box box;
} ear;

static bool ear_meets_box(const void *context, const kiln_box *box)
{
    const ear *e = context;
    if (box->min.x > e->box.max.x || box->max.x < e->box.min.x || box->min.y > e->box.max.y ||
        box->max.y < e->box.min.y)
        return false;
    for (int i = 0; i < 3; i++)
        if (!kiln_box_reaches_left(box, e->points[i], e->points[(i + 1) % 3]))
            return false;
    return true;
}

/* A corner may touch the ear from outside, as along a bridge, so long as neither of its edges goes in. It may
 * not lie along the new edge. */
static bool blocks_ear(void *context, uint32_t number)
{
    const ear *e = context;
    const kiln_corner *corners = e->ring->corners, *corner = &corners[number];
    if (corner->is_clipped)
        return false;
    bool previous_goes_in = true, next_goes_in = true, touches_old_edge = false;
    for (int i = 0; i < 3; i++) {
        const kiln_point from = e->points[i], to = e->points[(i + 1) % 3];
        const double side = kiln_turn(from, to, corner->at);
        if (side < 0)
            return false;
        if (side == 0) {
            touches_old_edge = touches_old_edge || i < 2;
            previous_goes_in = previous_goes_in && kiln_turn(from, to, corners[corner->previous].at) > 0;
            next_goes_in = next_goes_in && kiln_turn(from, to, corners[corner->next].at) > 0;
        }
    }
    return !touches_old_edge || previous_goes_in || next_goes_in;
}

/* A repeated point or a spike covers nothing, and can always go. */
static bool is_ear(const clipper *c, const kiln_corner *corner)
{
    const kiln_point a = c->ring->corners[corner->previous].at, b = corner->at;
    const kiln_point z = c->ring->corners[corner->next].at;
    const double turn = kiln_turn(a, b, z);
    if (turn <= 0)
        return turn == 0 && (a.x - b.x) * (z.x - b.x) + (a.y - b.y) * (z.y - b.y) >= 0;
    ear e = { c->ring,
              { a, b, z },
              { { fmin(a.x, fmin(b.x, z.x)), fmin(a.y, fmin(b.y, z.y)) },
                { fmax(a.x, fmax(b.x, z.x)), fmax(a.y, fmax(b.y, z.y)) } } };
    return !kiln_corner_tree_search(&c->tree, (kiln_corner_search){ ear_meets_box, blocks_ear, &e });
}

static void enqueue(clipper *c, uint32_t corner)
{
    if (!c->ring->corners[corner].is_queued)
        c->queue[(c->head + c->queued++) % c->ring->count] = corner;
    c->ring->corners[corner].is_queued = true;
}

static uint32_t dequeue(clipper *c)
{
    const uint32_t corner = c->queue[c->head];
    c->head = (c->head + 1) % c->ring->count;
    c->queued--;
    c->ring->corners[corner].is_queued = false;
    return corner;
}

static void enqueue_all(clipper *c)
{
    uint32_t corner = c->cursor;
    do
        enqueue(c, corner = c->ring->corners[corner].next);
    while (corner != c->cursor);
}

static void clip(clipper *c, uint32_t number)
{
    kiln_corner *corners = c->ring->corners, *corner = &corners[number];
    *c->out++ = corners[corner->previous].place;
    *c->out++ = corner->place;
    *c->out++ = corners[corner->next].place;
    corner->is_clipped = true;
    kiln_ring_link(c->ring, corner->previous, corner->next);
    c->cursor = corner->previous;
    c->left--;
    if (c->ring->count > MOST_FAN_CORNERS && c->queued && c->queue[c->head] == corner->next)
        dequeue(c);
    enqueue(c, corner->previous);
    enqueue(c, corner->next);
}

/* A polygon that crosses itself can run out of ears. The smallest triangle nearby then does the least harm.
 */
static uint32_t smallest_corner(const clipper *c)
{
    const kiln_corner *corners = c->ring->corners;
    uint32_t best = c->cursor;
    for (uint32_t i = 0, each = best; i < KILN_MIN(c->left, FORCED_CHOICES); i++, each = corners[each].next)
        if (fabs(kiln_ring_turn(c->ring, &corners[each])) < fabs(kiln_ring_turn(c->ring, &corners[best])))
            best = each;
    return best;
}

/* Where a polygon touches itself, a clip can free a distant corner. So all are tried again when the queue
 * runs dry, but only after a share of them has gone, which bounds the work. */
static void clip_ring(clipper *c, uint32_t first)
{
    c->cursor = first;
    enqueue_all(c);
    c->left = c->queued;
    for (uint32_t last_round = c->left; c->left > 3;) {
        if (c->queued) {
            const uint32_t corner = dequeue(c);
            if (is_ear(c, &c->ring->corners[corner]))
                clip(c, corner);
        } else if (c->left < last_round - last_round / ROUND_SHARE) {
            last_round = c->left;
            enqueue_all(c);
        } else {
            clip(c, smallest_corner(c));
        }
    }
    if (c->left == 3)
        clip(c, c->ring->corners[c->cursor].next);
    while (c->queued)
        c->ring->corners[dequeue(c)].is_clipped = true;
}

bool kiln_ring_clip_ears(kiln_ring *ring, uint32_t *out, uint32_t *triangles)
{
    clipper c = { .ring = ring, .queue = calloc(ring->count, sizeof *c.queue) };
    c.out = out;
    const bool has_room = kiln_corner_tree_init(&c.tree, ring, false) && c.queue;
    for (uint32_t i = 0; has_room && i < ring->count; i++)
        if (!ring->corners[i].is_clipped)
            clip_ring(&c, i);
    *triangles = (c.out - out) / 3;
    kiln_corner_tree_finish(&c.tree);
    free(c.queue);
    return has_room;
}
