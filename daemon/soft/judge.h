/* judge.h: the tests that both ways of culling triangles make, so that they keep the same ones. */
#pragma once

#include "lanes.h"
#include "triangle_cull.h"

/* In the order of affine_point, so that these are to the bit the vertices that the driver gets. */
INLINE f8 row(const affine *m, int index, f8 x, f8 y, f8 z)
{
    return x * m->x[index] + y * m->y[index] + z * m->z[index] + m->origin[index];
}

/* A vertex on the eye's side of the near plane has no place on the grid, and gets NaN. Returns which those
 * are. */
INLINE i8 put_on_grid(const kiln_triangle_cull_plan *cull_plan, const kiln_position_pack *pack, f8 *gx,
                      f8 *gy)
{
    const affine *place = &cull_plan->transform, *m = &cull_plan->to_grid;
    const f8 px = *(const f8 *)pack->x, py = *(const f8 *)pack->y, pz = *(const f8 *)pack->z;
    const f8 x = row(place, 0, px, py, pz), y = row(place, 1, px, py, pz), z = row(place, 2, px, py, pz);
    const f8 w = row(m, 3, x, y, z), scale = 1 / w;
    const i8 behind = ~(row(m, 2, x, y, z) <= w);
    *gx = (f8)((i8)(row(m, 0, x, y, z) * scale) | behind);
    *gy = row(m, 1, x, y, z) * scale;
    return behind;
}

/* Which of eight triangles may cover a sample, a bit each. */
INLINE uint32_t judge(const kiln_triangle_cull_plan *cull_plan, const f8 x[3], const f8 y[3], bool clipped)
{
    const f8 x0 = x[0], y0 = y[0], x1 = x[1], y1 = y[1], x2 = x[2], y2 = y[2];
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
