#include "raster.h"
#include "lanes.h"

enum { AHEAD = 8 };    /* triangles, whose blocks are asked for meanwhile */
enum { WIDE_PX = 24 }; /* past this, it pays to find where each row of blocks starts and ends */

/* At or above 0 inside: `at` in the middle of the first pixel, growing by a and b for each subpixel. */
typedef struct {
    int64_t at, a, b;
    i8 lanes; /* what it grows by to each pixel of a block, over the subpixels in one */
} edge;

typedef struct {
    edge edges[3];
    const kiln_point *origin;
    float z_across, z_down; /* for each subpixel */
    int32_t x0, y0, x1, y1; /* the pixels that may be covered, with the last */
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

/* x and y are those of its first sample, in subpixels. */
INLINE void fill_block(kiln_block *block, const triangle *t, int32_t x, int32_t y, f8 z_lanes, int32_t number)
{
    const i8 outside = edge_over_block(&t->edges[0], x, y) | edge_over_block(&t->edges[1], x, y) |
                       edge_over_block(&t->edges[2], x, y);
    const f8 z =
        z_lanes +
        (t->origin->z + ((float)(x - t->origin->x) * t->z_across + (float)(y - t->origin->y) * t->z_down));
    f8 *nearest = (f8 *)block->z, *numbers = (f8 *)block->triangle;
    const i8 shows = ~(outside >> 31) & (z >= *nearest);
    *nearest = select8(shows, z, *nearest);
    *numbers = select8(shows, (f8)((i8){ 0 } + number), *numbers);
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
    const f8 z_lanes = __builtin_convertvector(columns * KILN_SUBPIXELS, f8) * t->z_across +
                       __builtin_convertvector(rows * KILN_SUBPIXELS, f8) * t->z_down;
    for (int32_t y = t->y0 & -KILN_BLOCK_HEIGHT; y <= t->y1; y += KILN_BLOCK_HEIGHT) {
        int32_t x = t->x0, last = t->x1;
        if (last - x > WIDE_PX)
            narrow(t, y, &x, &last);
        for (x &= -KILN_BLOCK_WIDTH; x <= last; x += KILN_BLOCK_WIDTH)
            for (uint32_t s = 0; s < samples; s++)
                fill_block(kiln_raster_block(raster, x, y) + s, t,
                           x * KILN_SUBPIXELS + (samples > 1 ? kiln_sample_x[s] : 0),
                           y * KILN_SUBPIXELS + (samples > 1 ? kiln_sample_y[s] : 0), z_lanes, number);
    }
}

INLINE void fetch_blocks(const kiln_raster *raster, const kiln_point *near)
{
    const size_t row = (size_t)raster->columns * raster->samples;
    const uintptr_t block =
        (uintptr_t)raster->blocks +
        ((near->y >> 9) * row + (near->x >> 10) * (size_t)raster->samples) * sizeof(kiln_block);
    for (int i = -1; i <= 1; i++)
        __builtin_prefetch((const void *)(block + i * row * sizeof(kiln_block)));
}

INLINE void draw(kiln_raster raster, const kiln_point *points, const uint32_t *indices, uint32_t count,
                 uint32_t first, bool two_sided, uint32_t samples)
{
    const int32_t spread = samples > 1 ? kiln_sample_x[1] : 0;
    raster.samples = samples;
    for (uint32_t i = 0; i < count; i++, indices += 3) {
        fetch_blocks(&raster, &points[indices[3 * KILN_MIN(AHEAD, count - 1 - i) + i % 3]]);
        const kiln_point *p = &points[indices[0]], *q = &points[indices[2]], *r = &points[indices[1]];
        int64_t area = (int64_t)(q->x - p->x) * (r->y - p->y) - (int64_t)(r->x - p->x) * (q->y - p->y);
        if (area <= 0) {
            if (!area || !two_sided)
                continue;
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
            KILN_MAX((KILN_MIN(KILN_MIN(p->x, q->x), r->x) - spread + KILN_SUBPIXELS - 1) >> 8, 0),
            KILN_MAX((KILN_MIN(KILN_MIN(p->y, q->y), r->y) - spread + KILN_SUBPIXELS - 1) >> 8, 0),
            KILN_MIN((KILN_MAX(KILN_MAX(p->x, q->x), r->x) + spread) >> 8, (int32_t)raster.width - 1),
            KILN_MIN((KILN_MAX(KILN_MAX(p->y, q->y), r->y) + spread) >> 8, (int32_t)raster.height - 1),
        };
        fill(&raster, &t, (int32_t)(first + i), samples);
    }
}

void FOR_THIS_CPU(kiln_rasterise)(const kiln_raster *raster, const kiln_point *points,
                                  const uint32_t *indices, uint32_t count, uint32_t first, bool two_sided)
{
    if (raster->samples == 1)
        draw(*raster, points, indices, count, first, two_sided, 1);
    else
        draw(*raster, points, indices, count, first, two_sided, 4);
}
