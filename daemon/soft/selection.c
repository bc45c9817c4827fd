#include "selection.h"
#include "clusters.h"
#include "deform.h"
#include "simd.h"

static bool choose_indices(kiln_selector *s, const kiln_item *item, const kiln_span *spans,
                           kiln_triangle_cull_plan *plan)
{
    const uint32_t *all = plan->indices = item->mesh->indices.items;
    plan->triangles = item->mesh->index_count / 3;
    if (!item->spans.count)
        return true;
    s->chosen.count = 0;
    for (size_t i = 0; i < item->spans.count; i++) {
        const kiln_span span = spans[item->spans.first + i];
        if (!kiln_array_append(&s->chosen, all + span.first, span.count))
            return false;
    }
    plan->triangles = s->chosen.count / 3;
    const bool filled = kiln_array_append(&s->chosen, NULL, 3 * KILN_LANES);
    plan->indices = s->chosen.items;
    return filled;
}

#define HAS_ROOM(array, more)                                                                                \
    ((array)->capacity - (array)->count >= (more) || kiln_array_reserve(array, more))

static bool make_room(kiln_selector *s, const mesh_resource *mesh, size_t triangles, bool deformed)
{
    const size_t vertices = (size_t)mesh->shape.vertex_count + KILN_LANES, words = triangles / 64 + 1;
    if (s->numbered > UINT32_MAX - vertices)
        s->numbers.count = s->numbered = 0;
    return (!deformed || HAS_ROOM(&s->packs, mesh->packs.count)) && HAS_ROOM(&s->screen, vertices * 2) &&
           HAS_ROOM(&s->kept, triangles + KILN_LANES) &&
           (s->marks.count >= words || kiln_array_resize(&s->marks, words)) &&
           (s->numbers.count >= vertices || kiln_array_resize(&s->numbers, vertices));
}

/* Returns how many vertices the kept triangles use. */
static inline uint32_t renumber(kiln_selector *s, const uint32_t *indices, uint32_t triangles, bool mirrored)
{
    const uint32_t *kept = s->kept.items;
    uint32_t *numbers = s->numbers.items, *order = &s->vertices.items[s->vertices.count],
             *out = &s->indices.items[s->indices.count];
    const uint32_t first = s->numbered + 1, corners[3] = { 0, mirrored ? 2 : 1, mirrored ? 1 : 2 };
    uint32_t count = 0;
    for (uint32_t i = 0; i < triangles; i++) {
#pragma GCC unroll 3
        for (size_t c = 0; c < 3; c++) {
            /* With no branch, since which vertices are new is as good as random. */
            const uint32_t vertex = indices[(size_t)kept[i] * 3 + corners[c]], known = numbers[vertex];
            const uint32_t fresh = known < first, number = known ^ ((known ^ (first + count)) & -fresh);
            numbers[vertex] = number;
            order[count] = vertex;
            count += fresh;
            *out++ = number - first;
        }
    }
    s->numbered += count;
    s->vertices.count += count;
    s->indices.count += 3 * (size_t)triangles;
    return count;
}

KILN_HOT bool kiln_select(kiln_selector *s, const kiln_triangle_cull_plan *cull_plan, const kiln_item *item,
                          const kiln_span *spans, bool double_sided, kiln_selection *out)
{
    const mesh_resource *mesh = item->mesh;
    const bool deformed = kiln_pose_deforms(item->pose);
    kiln_triangle_cull_plan plan = *cull_plan;
    if (!choose_indices(s, item, spans, &plan) || !make_room(s, mesh, plan.triangles, deformed))
        return false;
    if (deformed)
        kiln_deform_positions(mesh, item->pose, s->packs.items);
    plan.packs = deformed ? s->packs.items : mesh->packs.items;
    plan.transform = item->transform;
    /* With y down, a counter-clockwise face has a negative area. */
    plan.facing = double_sided ? 0 : item->mirrored ? 1 : -1;

    /* Whether a dense mesh has its tree yet changes nothing, not even what it is said to cover. */
    f4 unused = { 0 };
    out->is_dense = !deformed && !item->spans.count && kiln_mesh_is_dense(&plan, mesh, &s->covered);
    out->triangles = out->is_dense && mesh->clusters.count
                         ? KILN_BEST_OF(kiln_cluster_cull)(&plan, mesh, s->marks.items, s->kept.items)
                         : KILN_BEST_OF(kiln_triangle_cull)(&plan, mesh, s->screen.items, s->kept.items,
                                                            out->is_dense ? &unused : &s->covered);
    const size_t corners = 3 * (size_t)out->triangles;
    if (!HAS_ROOM(&s->indices, corners + 1) ||
        !HAS_ROOM(&s->vertices, KILN_MIN(corners, mesh->shape.vertex_count) + 1))
        return false;
    out->vertices = renumber(s, plan.indices, out->triangles, item->mirrored);
    return true;
}

void kiln_selector_finish(kiln_selector *s)
{
    kiln_array_finish(&s->vertices);
    kiln_array_finish(&s->indices);
    kiln_array_finish(&s->screen);
    kiln_array_finish(&s->kept);
    kiln_array_finish(&s->chosen);
    kiln_array_finish(&s->marks);
    kiln_array_finish(&s->packs);
    kiln_array_finish(&s->numbers);
}
