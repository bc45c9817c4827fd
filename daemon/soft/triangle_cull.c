#include "triangle_cull.h"
#include "lanes.h"

typedef uint64_t pair __attribute__((aligned(4), may_alias)); /* a vertex's x and y */
typedef uint64_t pairs4 __attribute__((vector_size(32)));

INLINE float least8(f8 v)
{
    v = min8(v, __builtin_shufflevector(v, v, 4, 5, 6, 7, 0, 1, 2, 3));
    v = min8(v, __builtin_shufflevector(v, v, 2, 3, 0, 1, 6, 7, 4, 5));
    return min8(v, __builtin_shufflevector(v, v, 1, 0, 3, 2, 5, 4, 7, 6))[0];
}

/* In the order of affine_point, so that these are to the bit the vertices that the driver gets. */
INLINE f8 row(const affine *m, int index, f8 x, f8 y, f8 z)
{
    return x * m->x[index] + y * m->y[index] + z * m->z[index] + m->origin[index];
}

/* A vertex on the eye's side of the near plane has no place on the grid, and gets NaN. Returns whether
 * there was one. */
INLINE bool project(const kiln_triangle_cull_plan *cull_plan, const mesh_resource *mesh, float *screen,
                    f4 *covered)
{
    const affine *place = &cull_plan->transform, *m = &cull_plan->to_grid;
    f8 left = SPLAT(FLT_MAX), top = left, right = -left, bottom = -left;
    i8 any_behind = { 0 };
    const kiln_position_pack *pack = cull_plan->packs, *end = pack + mesh->packs.count;
    for (f8 *out = (f8 *)screen; pack < end; pack++, out += 2) {
        const f8 px = *(const f8 *)pack->x, py = *(const f8 *)pack->y, pz = *(const f8 *)pack->z;
        const f8 x = row(place, 0, px, py, pz), y = row(place, 1, px, py, pz), z = row(place, 2, px, py, pz);
        const f8 w = row(m, 3, x, y, z), scale = 1 / w;
        const i8 behind = ~(row(m, 2, x, y, z) <= w);
        const f8 gx = (f8)((i8)(row(m, 0, x, y, z) * scale) | behind), gy = row(m, 1, x, y, z) * scale;
        out[0] = __builtin_shufflevector(gx, gy, 0, 8, 1, 9, 2, 10, 3, 11);
        out[1] = __builtin_shufflevector(gx, gy, 4, 12, 5, 13, 6, 14, 7, 15);
        any_behind |= behind;
        left = min8(gx, left);
        top = min8(gy, top);
        right = max8(gx, right);
        bottom = max8(gy, bottom);
    }
    const bool clipped = bits8(any_behind) != 0;
    *covered = clipped ? (f4){ 0 } - FLT_MAX
                       : min4(*covered, (f4){ least8(left), least8(top), least8(-right), least8(-bottom) });
    return clipped;
}

/* One corner of eight triangles. Plain loads beat the gather instructions on most CPUs. */
INLINE void corner(const float *screen, const uint32_t *i, f8 *x, f8 *y)
{
    const pair *p = (const pair *)screen;
    const f8 a = (f8)(pairs4){ p[i[0]], p[i[3]], p[i[12]], p[i[15]] };
    const f8 b = (f8)(pairs4){ p[i[6]], p[i[9]], p[i[18]], p[i[21]] };
    *x = __builtin_shufflevector(a, b, 0, 2, 8, 10, 4, 6, 12, 14);
    *y = __builtin_shufflevector(a, b, 1, 3, 9, 11, 5, 7, 13, 15);
}

/* Which of eight triangles may cover a sample, a bit each. */
INLINE uint32_t judge(const kiln_triangle_cull_plan *cull_plan, const float *screen, const uint32_t *indices,
                      bool clipped)
{
    f8 x0, y0, x1, y1, x2, y2;
    corner(screen, indices, &x0, &y0);
    corner(screen, indices + 1, &x1, &y1);
    corner(screen, indices + 2, &x2, &y2);
    const f8 left = min8(min8(x0, x1), x2), right = max8(max8(x0, x1), x2);
    const f8 top = min8(min8(y0, y1), y2), bottom = max8(max8(y0, y1), y2);
    const f8 area = (x1 - x0) * (y2 - y0) - (x2 - x0) * (y1 - y0);
    const f8 width = right - left, height = bottom - top;
    const f8 doubt =
        (width + height + 4 * cull_plan->slack) * (2 * cull_plan->slack) + width * height * 1e-6F;
    i8 drop = area * cull_plan->facing < -doubt;

    /* The columns and rows of samples that its bounds hold. */
    const float slack = cull_plan->on_grid ? cull_plan->slack : cull_plan->slack + 1;
    const f8 first_x = -floor8(max8(min8(slack - left, SPLAT(0)), SPLAT(-1e9F)));
    const f8 first_y = -floor8(max8(min8(slack - top, SPLAT(0)), SPLAT(-1e9F)));
    const f8 last_x = floor8(max8(min8(right + slack, SPLAT(cull_plan->last_column)), SPLAT(-1)));
    const f8 last_y = floor8(max8(min8(bottom + slack, SPLAT(cull_plan->last_row)), SPLAT(-1)));
    drop |= (first_x > last_x) | (first_y > last_y);

    /* Most small triangles hold just one, and miss it: it is then inside one edge and outside another. */
    const f8 ax = x0 - first_x, ay = y0 - first_y, bx = x1 - first_x, by = y1 - first_y, cx = x2 - first_x,
             cy = y2 - first_y;
    const f8 e0 = ax * by - bx * ay, e1 = bx * cy - cx * by, e2 = cx * ay - ax * cy;
    const i8 missed = (min8(min8(e0, e1), e2) < -doubt) & (max8(max8(e0, e1), e2) > doubt);
    if (cull_plan->on_grid)
        drop |= missed & (first_x == last_x) & (first_y == last_y);

    if (clipped) {
        /* NOLINTNEXTLINE(misc-redundant-expression): only NaN differs from itself */
        const i8 b0 = x0 != x0, b1 = x1 != x1, b2 = x2 != x2;
        drop = (drop & ~(b0 | b1 | b2)) | (b0 & b1 & b2);
    }
    return bits8(~drop);
}

uint32_t FOR_THIS_CPU(kiln_triangle_cull)(const kiln_triangle_cull_plan *given, const mesh_resource *mesh,
                                          float *screen, uint32_t *kept, f4 *covered)
{
    const kiln_triangle_cull_plan cull_plan =
        *given; /* so that the compiler knows that nothing below writes to it */
    const bool clipped = project(&cull_plan, mesh, screen, covered);
    const uint32_t *indices = cull_plan.indices, triangles = cull_plan.triangles;
    uint32_t count = 0;
    for (uint32_t first = 0; first < triangles; first += KILN_LANES, indices += 3 * KILN_LANES) {
        uint32_t keep = judge(&cull_plan, screen, indices, clipped);
        if (triangles - first < KILN_LANES)
            keep &= (1U << (triangles - first)) - 1;
            /* With no branch: one here would be mispredicted about once for each triangle kept. */
#pragma GCC unroll 8
        for (uint32_t lane = 0; lane < KILN_LANES; lane++) {
            kept[count] = first + lane;
            count += keep >> lane & 1;
        }
    }
    return count;
}
