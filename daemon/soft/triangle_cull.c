#include "judge.h"

typedef uint64_t pair __attribute__((aligned(4), may_alias)); /* a vertex's x and y */
typedef uint64_t pairs4 __attribute__((vector_size(32)));

INLINE float least8(f8 v)
{
    v = min8(v, __builtin_shufflevector(v, v, 4, 5, 6, 7, 0, 1, 2, 3));
    v = min8(v, __builtin_shufflevector(v, v, 2, 3, 0, 1, 6, 7, 4, 5));
    return min8(v, __builtin_shufflevector(v, v, 1, 0, 3, 2, 5, 4, 7, 6))[0];
}

/* Returns whether the near plane cuts the mesh. */
INLINE bool project(const kiln_triangle_cull_plan *cull_plan, const mesh_resource *mesh, float *screen,
                    f4 *covered)
{

    f8 left = SPLAT(FLT_MAX), top = left, right = -left, bottom = -left;
    i8 any_behind = { 0 };
    const kiln_position_pack *pack = cull_plan->packs, *end = pack + mesh->packs.count;
    for (f8 *out = (f8 *)screen; pack < end; pack++, out += 2) {
        f8 gx, gy;
        const i8 behind = put_on_grid(cull_plan, pack, &gx, &gy);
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

uint32_t FOR_THIS_CPU(kiln_triangle_cull)(const kiln_triangle_cull_plan *given, const mesh_resource *mesh,
                                          float *screen, uint32_t *kept, f4 *covered)
{
    const kiln_triangle_cull_plan cull_plan =
        *given; /* so that the compiler knows that nothing below writes to it */
    const bool clipped = project(&cull_plan, mesh, screen, covered);
    const uint32_t *indices = cull_plan.indices, triangles = cull_plan.triangles;
    uint32_t count = 0;
    for (uint32_t first = 0; first < triangles; first += KILN_LANES, indices += 3 * KILN_LANES) {
        f8 x[3], y[3];
#pragma GCC unroll 3
        for (size_t i = 0; i < 3; i++)
            corner(screen, indices + i, &x[i], &y[i]);
        uint32_t keep = judge(&cull_plan, x, y, clipped);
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
