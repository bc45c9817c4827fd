#include "raster.h"
#include "lanes.h"

/* Up to this size, 32 bits hold a triangle's edges. Past it, it pays to find where each row of blocks starts
 * and ends. */
enum { SMALL_PX = 24 };

/* At or above 0 inside: `at` in the middle of the first pixel, growing by a and b for each subpixel. */
typedef struct {
    int64_t at, a, b;
    i8 lanes; /* what it grows by to each pixel of a block, over the subpixels in one */
} edge;

/* The pixels that a triangle may cover, with the last. */
typedef struct {
    int32_t x0, y0, x1, y1;
} extent;

typedef struct {
    edge edges[3];
    const kiln_point *origin;
    float z_across, z_down; /* for each subpixel */
    extent within;
} triangle;

static const i8 columns = { 0, 1, 2, 3, 0, 1, 2, 3 }, rows = { 0, 0, 0, 0, 1, 1, 1, 1 };

/* A sample on an edge belongs to the triangle to its right or, if it is level, to the one below. */
INLINE edge edge_of(const kiln_point *from, const kiln_point *to)
{
    const int32_t a = from->y - to->y, b = to->x - from->x;
    const int64_t owns = (a > 0) | ((a == 0) & (b > 0));
    return (edge){ owns - 1 - (int64_t)a * from->x - (int64_t)b * from->y, a, b, columns * a + (-rows & b) };
}

/* Far from the edge only the sign matters, so 32 bits are enough. */
INLINE i8 edge_over_block(const edge *e, int32_t x, int32_t y)
{
    const int64_t value = (e->at + e->a * x + e->b * y) >> 8;
    return e->lanes + (int32_t)KILN_MAX(KILN_MIN(value, 1 << 30), -(1 << 30));
}

INLINE void keep_nearer(kiln_block *block, i8 outside, f8 z, int32_t number)
{
    f8 *nearest = (f8 *)block->z, *numbers = (f8 *)block->triangle;
    const i8 shows = ~(outside >> 31) & (z >= *nearest);
    *nearest = select8(shows, z, *nearest);
    *numbers = select8(shows, (f8)((i8){ 0 } + number), *numbers);
}

/* x and y are those of its first sample, in subpixels. */
INLINE void fill_block(kiln_block *block, const triangle *t, int32_t x, int32_t y, f8 z_lanes, int32_t number)
{
    const i8 outside = edge_over_block(&t->edges[0], x, y) | edge_over_block(&t->edges[1], x, y) |
                       edge_over_block(&t->edges[2], x, y);
    const f8 z =
        z_lanes +
        (t->origin->z + ((float)(x - t->origin->x) * t->z_across + (float)(y - t->origin->y) * t->z_down));
    keep_nearer(block, outside, z, number);
}

/* Narrows the pixels from *first to *last to those that the triangle may cover in the row of blocks at y. */
INLINE void narrow(const triangle *t, int32_t y, int32_t *first, int32_t *last)
{
    for (size_t i = 0; i < 3; i++) {
        const edge *e = &t->edges[i];
        const int64_t best = e->at + e->b * (y * KILN_SUBPIXELS + (e->b > 0 ? 384 : -128));
        const float crossing = (float)-best / (float)(e->a * KILN_SUBPIXELS);
        const int32_t x = (int32_t)KILN_MAX(KILN_MIN(crossing, 1e6F), -1e6F);
        *first = e->a > 0 ? KILN_MAX(*first, x - 1) : *first;
        *last = e->a < 0 ? KILN_MIN(*last, x + 1) : *last;
    }
}

INLINE void fill(const kiln_raster *raster, const triangle *t, int32_t number, uint32_t samples)
{
    const f8 z_lanes =
        FLOATS8(columns * KILN_SUBPIXELS) * t->z_across + FLOATS8(rows * KILN_SUBPIXELS) * t->z_down;
    for (int32_t y = t->within.y0 & -KILN_BLOCK_HEIGHT; y <= t->within.y1; y += KILN_BLOCK_HEIGHT) {
        int32_t x = t->within.x0, last = t->within.x1;
        if (last - x > SMALL_PX)
            narrow(t, y, &x, &last);
        for (x &= -KILN_BLOCK_WIDTH; x <= last; x += KILN_BLOCK_WIDTH)
            for (uint32_t s = 0; s < samples; s++)
                fill_block(kiln_raster_block(raster, x, y) + s, t,
                           x * KILN_SUBPIXELS + (samples > 1 ? kiln_sample_x[s] : 0),
                           y * KILN_SUBPIXELS + (samples > 1 ? kiln_sample_y[s] : 0), z_lanes, number);
    }
}

static void draw_large(const kiln_raster *raster, const kiln_point *points, const uint32_t *indices,
                       int32_t number, bool two_sided, extent within)
{
    const kiln_point *p = &points[indices[0]], *q = &points[indices[2]], *r = &points[indices[1]];
    int64_t area = (int64_t)(q->x - p->x) * (r->y - p->y) - (int64_t)(r->x - p->x) * (q->y - p->y);
    if (area <= 0) {
        if (!area || !two_sided)
            return;
        q = r;
        r = &points[indices[2]];
        area = -area;
    }
    const float to_q = (q->z - p->z) / (float)area, to_r = (r->z - p->z) / (float)area;
    const triangle t = {
        { edge_of(p, q), edge_of(q, r), edge_of(r, p) },
        p,
        to_q * (float)(r->y - p->y) - to_r * (float)(q->y - p->y),
        to_r * (float)(q->x - p->x) - to_q * (float)(r->x - p->x),
        within,
    };
    fill(raster, &t, number, raster->samples);
}

/* Eight triangles, set up together. Only the bounds hold for those that are not small. */
typedef struct {
    i8 x0, y0, x1, y1;    /* as in `extent` */
    i8 x, y;              /* the first corner, from which the rest is measured */
    i8 at[3], a[3], b[3]; /* as in `edge` */
    f8 z, z_across, z_down;
    uint32_t wanted, small; /* a bit for each */
} eight;

#define CORNER(triangle, corner) points[i[3 * (triangle) + (corner)]]
#define CORNERS(f, c)                                                                                        \
    {                                                                                                        \
        CORNER(0, c).f, CORNER(1, c).f, CORNER(2, c).f, CORNER(3, c).f, CORNER(4, c).f, CORNER(5, c).f,      \
            CORNER(6, c).f, CORNER(7, c).f                                                                   \
    }

INLINE void set_edge(eight *t, size_t index, i8 from_x, i8 from_y, i8 to_x, i8 to_y)
{
    const i8 a = from_y - to_y, b = to_x - from_x, owns = (a > 0) | ((a == 0) & (b > 0));
    t->at[index] = ~owns - a * from_x - b * from_y;
    t->a[index] = a;
    t->b[index] = b;
}

INLINE void set_up(eight *t, const kiln_raster *raster, const kiln_point *points, const uint32_t *i,
                   bool two_sided)
{
    const i8 px = CORNERS(x, 0), py = CORNERS(y, 0), qx = CORNERS(x, 2), qy = CORNERS(y, 2),
             rx = CORNERS(x, 1), ry = CORNERS(y, 1);
    const i8 left = lesser8(lesser8(px, qx), rx), right = greater8(greater8(px, qx), rx);
    const i8 top = lesser8(lesser8(py, qy), ry), bottom = greater8(greater8(py, qy), ry), zero = { 0 };
    const int32_t spread = raster->samples > 1 ? kiln_sample_x[1] : 0;
    t->x0 = greater8((left - spread + KILN_SUBPIXELS - 1) >> 8, zero);
    t->y0 = greater8((top - spread + KILN_SUBPIXELS - 1) >> 8, zero + (int32_t)raster->top);
    t->x1 = lesser8((right + spread) >> 8, zero + (int32_t)raster->width - 1);
    t->y1 = lesser8((bottom + spread) >> 8, zero + (int32_t)raster->height - 1);
    t->wanted = bits8((t->x0 <= t->x1) & (t->y0 <= t->y1));
    if (!t->wanted)
        return;

    const i8 small = greater8(right - left, bottom - top) <= SMALL_PX * KILN_SUBPIXELS;
    const i8 ux = (qx - px) & small, uy = (qy - py) & small, vx = (rx - px) & small, vy = (ry - py) & small;
    const i8 area = ux * vy - vx * uy, turned = area < 0;
    t->small = bits8(small);
    t->wanted &= bits8(~small | (two_sided ? area != 0 : area > 0));
    const i8 x1 = pick8(turned, vx, ux), y1 = pick8(turned, vy, uy), x2 = pick8(turned, ux, vx),
             y2 = pick8(turned, uy, vy);
    set_edge(t, 0, zero, zero, x1, y1);
    set_edge(t, 1, x1, y1, x2, y2);
    set_edge(t, 2, x2, y2, zero, zero);

    const f8 pz = CORNERS(z, 0), qz = CORNERS(z, 2), rz = CORNERS(z, 1);
    const f8 to_q = (qz - pz) / FLOATS8(area), to_r = (rz - pz) / FLOATS8(area);
    t->x = px;
    t->y = py;
    t->z = pz;
    t->z_across = to_q * FLOATS8(vy) - to_r * FLOATS8(uy);
    t->z_down = to_r * FLOATS8(ux) - to_q * FLOATS8(vx);
}

INLINE void fetch_blocks(const kiln_raster *raster, const eight *t)
{
    for (uint32_t left = t->wanted; left; left &= left - 1) {
        const int i = __builtin_ctz(left);
        __builtin_prefetch(kiln_raster_block(raster, t->x0[i], t->y0[i]));
        __builtin_prefetch(kiln_raster_block(raster, t->x1[i], t->y1[i]));
    }
}

/* One loop for rows and columns, since the end of each loop is mispredicted. */
INLINE void fill_small(const kiln_raster *raster, const eight *t, int i, int32_t number)
{
    const int32_t first = t->x0[i] & -KILN_BLOCK_WIDTH, last = t->x1[i], bottom = t->y1[i];
    for (int32_t x = first, y = t->y0[i] & -KILN_BLOCK_HEIGHT; y <= bottom;) {
        for (uint32_t s = 0; s < raster->samples; s++) {
            const i8 across = columns * KILN_SUBPIXELS +
                              (x * KILN_SUBPIXELS - t->x[i] + (raster->samples > 1 ? kiln_sample_x[s] : 0));
            const i8 down = rows * KILN_SUBPIXELS +
                            (y * KILN_SUBPIXELS - t->y[i] + (raster->samples > 1 ? kiln_sample_y[s] : 0));
            i8 outside = { 0 };
#pragma GCC unroll 3
            for (size_t e = 0; e < 3; e++)
                outside |= across * t->a[e][i] + down * t->b[e][i] + t->at[e][i];
            keep_nearer(kiln_raster_block(raster, x, y) + s, outside,
                        t->z[i] + (FLOATS8(across) * t->z_across[i] + FLOATS8(down) * t->z_down[i]), number);
        }
        const int32_t goes_on = -(x + KILN_BLOCK_WIDTH <= last);
        x = first + ((x + KILN_BLOCK_WIDTH - first) & goes_on);
        y += KILN_BLOCK_HEIGHT & ~goes_on;
    }
}

/* Each eight are set up, and their blocks asked for, before the last eight are filled. */
INLINE void draw(const kiln_raster *given, const kiln_point *points, const uint32_t *indices, uint32_t count,
                 uint32_t first, bool two_sided, uint32_t samples)
{
    kiln_raster raster = *given;
    raster.samples = samples;
    eight both[2];
    both[1].wanted = 0;
    for (size_t done = 0; done < (size_t)count + 8; done += 8) {
        eight *next = &both[done / 8 % 2], *t = &both[~done / 8 % 2];
        if (done < count) {
            uint32_t tail[8 * 3];
            const size_t left = count - done;
            for (size_t i = 0; left < 8 && i < KILN_LENGTH(tail); i++)
                tail[i] = indices[3 * done + (i < 3 * left ? i : 0)];
            set_up(next, &raster, points, left < 8 ? tail : indices + 3 * done, two_sided);
            fetch_blocks(&raster, next);
        }
        for (uint32_t left = t->wanted; left; left &= left - 1) {
            const int i = __builtin_ctz(left);
            const size_t index = done - 8 + i;
            if (t->small >> i & 1)
                fill_small(&raster, t, i, (int32_t)(first + index));
            else
                draw_large(given, points, indices + 3 * index, (int32_t)(first + index), two_sided,
                           (extent){ t->x0[i], t->y0[i], t->x1[i], t->y1[i] });
        }
    }
}

void FOR_THIS_CPU(kiln_rasterise)(const kiln_raster *raster, const kiln_point *points,
                                  const uint32_t *indices, uint32_t count, uint32_t first, bool two_sided)
{
    if (raster->samples == 1)
        draw(raster, points, indices, count, first, two_sided, 1);
    else
        draw(raster, points, indices, count, first, two_sided, 4);
}
