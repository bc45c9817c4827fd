#include "group_search.h"

typedef struct {
    const group_resource *group;
    const kiln_camera *camera;
    const affine *flatten;
    size_t starts[16], counts[16]; /* of each level; the first is the entities */
    kiln_sorted_array *out;
} search;

static bool visit(const search *s, size_t level, size_t index)
{
    if (!level) {
        const uint32_t entity = s->group->order.items[index];
        const kiln_sorted found = { entity, .item = entity };
        return kiln_array_append(s->out, &found, 1);
    }
    box bounds = s->group->boxes.items[s->starts[level] + index];
    if (box_is_empty(bounds))
        return true;
    bounds = s->flatten ? box_transform(s->flatten, bounds) : bounds;
    if (s->camera &&
        !kiln_camera_sees(s->camera, (box){ bounds.min - s->camera->eye, bounds.max - s->camera->eye }))
        return true;
    for (size_t i = index * KILN_GROUP_BRANCHES;
         i < KILN_MIN((index + 1) * KILN_GROUP_BRANCHES, s->counts[level - 1]); i++)
        if (!visit(s, level - 1, i))
            return false;
    return true;
}

bool kiln_group_find(const group_resource *group, const kiln_camera *camera, const affine *flatten,
                     kiln_sorted_array *out)
{
    search s = { group, camera, flatten, .counts = { group->order.count }, .out = out };
    size_t top = 0;
    for (; s.counts[top] > 1; top++) {
        s.starts[top + 1] = top ? s.starts[top] + s.counts[top] : 0;
        s.counts[top + 1] = kiln_group_parents(s.counts[top]);
    }
    return !s.counts[top] || visit(&s, top, 0);
}
