#include "clusters.h"
#include "judge.h"

typedef struct {
    kiln_triangle_cull_plan plan;
    affine to_grid; /* from the mesh's own space */
    float rounding; /* the most by which that may differ from the two steps, on the grid and times w */
    kiln_cluster_layout layout;
    const kiln_position_pack *packs;
    const uint32_t *triangles;
    uint64_t *marks;
} search;

INLINE f8 abs8(f8 v)
{
    return (f8)((i8)v & INT32_MAX);
}

/* Whether each box holds a whole number from 0 to `last`, along one axis of the grid. */
INLINE i8 holds_sample(const search *s, int axis, const f8 middle[3], const f8 half[3], f8 w,
                       f8 per_nearest_w, float last)
{
    const affine *m = &s->to_grid;
    const f8 at = row(m, axis, middle[0], middle[1], middle[2]) / w;
    const f8 reach = (abs8(m->x[axis] - at * m->x[3]) * half[0] + abs8(m->y[axis] - at * m->y[3]) * half[1] +
                      abs8(m->z[axis] - at * m->z[3]) * half[2] + s->rounding) *
                         per_nearest_w +
                     2 * s->plan.slack;
    return floor8(max8(min8(at + reach, SPLAT(last)), SPLAT(-1))) >= max8(at - reach, SPLAT(0));
}

/* Which of a node's children may hold a sample, a bit each. */
INLINE uint32_t test_node(const search *s, const kiln_position_pack *node)
{
    const affine *m = &s->to_grid;
    const f8 middle[] = { *(const f8 *)node->x, *(const f8 *)node->y, *(const f8 *)node->z };
    const f8 half[] = { *(const f8 *)node[1].x, *(const f8 *)node[1].y, *(const f8 *)node[1].z };
    const f8 w = row(m, 3, middle[0], middle[1], middle[2]);
    const f8 nearest_w = w - (fabsf(m->x[3]) * half[0] + fabsf(m->y[3]) * half[1] + fabsf(m->z[3]) * half[2]);
    const f8 per_nearest_w = 1 / nearest_w;
    return bits8((holds_sample(s, 0, middle, half, w, per_nearest_w, s->plan.last_column) &
                  holds_sample(s, 1, middle, half, w, per_nearest_w, s->plan.last_row)) |
                 ~(nearest_w > 0));
}

INLINE void visit_leaf(const search *s, size_t leaf)
{
    f8 x[3], y[3];
#pragma GCC unroll 3
    for (size_t corner = 0; corner < 3; corner++)
        put_on_grid(&s->plan, &s->packs[3 * leaf + corner], &x[corner], &y[corner]);
    for (uint32_t keep = judge(&s->plan, x, y, false); keep; keep &= keep - 1) {
        const uint32_t triangle = s->triangles[leaf * KILN_LANES + __builtin_ctz(keep)];
        s->marks[triangle / 64] |= 1ULL << triangle % 64;
    }
}

static void visit_node(const search *s, uint32_t level, size_t index)
{
    const size_t first = index * KILN_LANES,
                 children = KILN_MIN(s->layout.counts[level - 1] - first, KILN_LANES);
    const uint32_t wanted =
        test_node(s, &s->packs[s->layout.firsts[level] + 2 * index]) & ((1U << children) - 1);
    for (uint32_t left = wanted; level == 1 && left; left &= left - 1)
        for (size_t line = 0; line < 3 * sizeof *s->packs; line += 64)
            __builtin_prefetch((const char *)&s->packs[3 * (first + __builtin_ctz(left))] + line);
    for (uint32_t left = wanted; left; left &= left - 1)
        if (level == 1)
            visit_leaf(s, first + __builtin_ctz(left));
        else
            visit_node(s, level - 1, first + __builtin_ctz(left));
}

static affine magnitudes(const affine *m)
{
    return (affine){ abs4(m->x), abs4(m->y), abs4(m->z), abs4(m->origin) };
}

uint32_t FOR_THIS_CPU(kiln_cluster_cull)(const kiln_triangle_cull_plan *cull_plan, const mesh_resource *mesh,
                                         uint64_t *marks, uint32_t *kept)
{
    const affine place = magnitudes(&cull_plan->transform), project = magnitudes(&cull_plan->to_grid);
    const f4 most =
        affine_point(&project, affine_point(&place, max4(abs4(mesh->bounds.min), abs4(mesh->bounds.max))));
    const search s = { *cull_plan,
                       affine_times(&cull_plan->to_grid, &cull_plan->transform),
                       32 * FLT_EPSILON *
                           (fmaxf(most[0], most[1]) +
                            most[3] * (1 + fmaxf(cull_plan->last_column, cull_plan->last_row))),
                       kiln_cluster_layout_of(cull_plan->triangles),
                       mesh->clusters.items,
                       mesh->clustered.items,
                       marks };
    visit_node(&s, s.layout.levels, 0);
    uint32_t count = 0;
    for (uint32_t word = 0; word * 64 < cull_plan->triangles; word++)
        for (; marks[word]; marks[word] &= marks[word] - 1)
            kept[count++] = word * 64 + __builtin_ctzll(marks[word]);
    return count;
}
