#include "cull.h"
#include "fiber.h"
#include "group_search.h"
#include "portal.h"

#include "sort.h"
#include "transients.h"

/* Across the model at rest, so that a level does not come and go with the pose. */
static float size_px(const kiln_cull_plan *plan, const model_resource *model, const affine *placed)
{
    const kiln_camera *viewer = plan->viewer;
    const float scale = largest3((f4){ length3(placed->x), length3(placed->y), length3(placed->z) });
    const float distance =
        viewer->orthographic ? 1 : length3(affine_point(placed, box_centre(model->bounds)) - viewer->eye);
    return fminf(2 * length3(box_half(model->bounds)) * scale * viewer->fy / distance *
                     exp2f(-plan->lod_bias),
                 FLT_MAX);
}

static bool casts_shadow(const mesh_resource *mesh, const material_resource *material)
{
    return mesh->shape.primitive == KILN_PRIMITIVE_TRIANGLES && !(material->flags & KILN_MATERIAL_SKY) &&
           !(material->variant.features &
             (KILN_WITH(TRANSMISSION) | KILN_WITH(ADDED) | KILN_WITH(FILTERED) | KILN_WITH(WIREFRAME)));
}

/* Points that have a size reach past their mesh's bounds. */
static bool sees_rim_of_points(const kiln_camera *camera, const material_resource *material, box bounds)
{
    if (!(material->variant.features & KILN_WITH(SIZED_POINTS)))
        return false;
    kiln_camera wider = *camera;
    wider.width += KILN_MAX_POINT_PX;
    wider.height += KILN_MAX_POINT_PX;
    wider.cx += KILN_MAX_POINT_PX / 2.0F;
    wider.cy += KILN_MAX_POINT_PX / 2.0F;
    kiln_camera_derive(&wider);
    return kiln_camera_sees(&wider, bounds);
}

/* A floor that lies in the plane does not, for all its rounding. */
static bool rises_above(f4 plane, const affine *placed, const kiln_part_pose *pose)
{
    const affine m = affine_times(placed, &pose->transform);
    const f4 half = box_half(pose->bounds), slopes = { dot3(plane, m.x), dot3(plane, m.y), dot3(plane, m.z) };
    const f4 sizes = half * (f4){ length3(m.x), length3(m.y), length3(m.z) };
    const float middle = dot3(plane, affine_point(&m, box_centre(pose->bounds))) + plane[3];
    return middle + dot3(abs4(slopes), half) > 1e-4F * largest3(sizes);
}

static bool add_visible_ranges(const kiln_cull_plan *plan, kiln_item item, kiln_span surfaces,
                               kiln_item_array *items)
{
    kiln_culler *culler = plan->culler;
    const kiln_range_query wanted = {
        item.mesh->shape.flags & KILN_MESH_NO_CULL || plan->everything ? NULL : plan->camera, &item.transform,
        plan->hide, !plan->shadow && !(item.material->flags & KILN_MATERIAL_SKY)
    };
    if (!kiln_pvs_gather(&culler->pvs, surfaces, &wanted, &culler->ranges))
        return false;
    kiln_array_for_each(const kiln_visible_range, range, &culler->ranges) {
        item.spans = range->spans;
        item.fogs = range->fogs;
        if (!kiln_array_append(items, &item, 1))
            return false;
    }
    return true;
}

/* In a scene with a world. `is_world` says that the item is a part of that. */
static bool add_in_world(const kiln_cull_plan *plan, kiln_item item, bool is_world, kiln_item_array *items)
{
    const kiln_pvs *pvs = &plan->culler->pvs;
    const world_part *part = is_world ? &pvs->world->parts.items[item.part] : NULL;
    item.probed = !is_world && pvs->world->probes.count;
    if (part && part->portal && !plan->shadow)
        item.portal = kiln_portal_is_open(pvs, part->portal) ? KILN_PORTAL_OPEN : KILN_PORTAL_SHUT;
    if (part && part->surfaces.count && !item.pose->moved && !kiln_pose_deforms(item.pose))
        return add_visible_ranges(plan, item, part->surfaces, items);
    const box bounds = box_transform(&item.transform, item.pose->bounds);
    if (plan->hide && !(item.mesh->shape.flags & KILN_MESH_NO_CULL) && !kiln_pvs_reaches(pvs, bounds))
        return true;
    if (!plan->shadow && !(item.material->flags & KILN_MATERIAL_SKY))
        item.fogs = kiln_pvs_fogs(pvs, bounds);
    return kiln_array_append(items, &item, 1);
}

static inline material_resource *material_of(const kiln_cull_plan *plan, const kiln_layer *layer,
                                             const layer_entity *entity, const model_part *part,
                                             const kiln_part_pose *pose)
{
    if (pose->replacement || entity->material)
        return pose->replacement ? pose->replacement : entity->material;
    if (pose->material)
        return &layer->materials.items[pose->material - 1];
    return part->material ? part->material : plan->fallback;
}

static inline __attribute__((always_inline)) bool add_parts(const kiln_cull_plan *plan,
                                                            const kiln_layer *layer, const layer_entity *seen,
                                                            kiln_item_array *items)
{
    const kiln_entity_head entity = kiln_entity_read_head(seen->record, seen->stride);
    if (plan->shadow && entity.flags & KILN_ENTITY_NO_SHADOW)
        return true;
    const model_resource *model = seen->model;
    const kiln_pvs *pvs = &plan->culler->pvs;
    const size_t part_count = model->parts.count;
    const bool culls_parts = (part_count > 1 || model->has_points) && !plan->everything;
    const posed_entity *posed = seen->posed ? &layer->posed.items[seen->posed - 1] : NULL;
    const kiln_part_pose *poses = kiln_layer_poses(layer, seen);
    const affine in_world = posed ? posed->transform : affine_load(seen->record);
    affine placed = in_world;
    const float size = model->has_levels ? size_px(plan, model, &placed) : 0;
    plan->culler->chose_levels |= model->has_levels;
    if (plan->flatten)
        placed = affine_times(&plan->flatten->transform, &placed);
    placed.origin -= plan->camera->eye;
    const f4 white = { 1, 1, 1, 1 }, given = max4(entity.tint, (f4){ 0 });
    const f4 tint = entity.flags & KILN_ENTITY_LITERAL ? given : or_default(given, white);

    for (size_t i = 0; i < part_count; i++) {
        const model_part *part = &model->parts.items[i];
        const kiln_part_pose *pose = &poses[i];
        material_resource *material = material_of(plan, layer, seen, part, pose);
        mesh_resource *mesh = part->mesh;
        if (!mesh->index_count || pose->hidden ||
            ((size < part->min_px || size >= part->max_px) && !plan->everything) ||
            (plan->shadow && !casts_shadow(mesh, material)) ||
            (plan->flatten && !(mesh->shape.flags & KILN_MESH_NO_CULL) &&
             !rises_above(plan->flatten->plane, &in_world, pose)))
            continue;
        const affine transform = pose->moved ? affine_times(&placed, &pose->transform) : placed;
        if (culls_parts && !(mesh->shape.flags & KILN_MESH_NO_CULL)) {
            const box bounds = box_transform(&transform, pose->bounds);
            if (!kiln_camera_sees(plan->camera, bounds) &&
                !(model->has_points && sees_rim_of_points(plan->camera, material, bounds)))
                continue;
        }
        plan->culler->found_glass |= (material->variant.features & KILN_WITH(TRANSMISSION)) != 0;
        f4 own_tint = tint;
        if (layer->store->overrides.count &&
            !(material =
                  kiln_override_apply(plan->override_cache, layer->store, material, entity.id, &own_tint)))
            return false;
        kiln_item *item =
            items->count < items->capacity ? &items->items[items->count] : kiln_array_reserve(items, 1);
        if (!item)
            return false;
        /* Field by field, since GCC clears a literal of this size with a slow instruction. */
        memset(&item->soft_run, 0, sizeof *item - offsetof(kiln_item, soft_run));
        item->transform = transform;
        item->tint = own_tint;
        item->mesh = mesh;
        item->material = material;
        item->pose = pose;
        item->layer = layer;
        item->entity = seen;
        item->id = entity.id;
        item->part = i;
        item->depth = -dot3(affine_point(&transform, box_centre(pose->bounds)), plan->camera->back);
        item->mirrored = affine_mirrors(&transform) != pose->mirrored;
        item->tinted = !all4(own_tint == white);
        item->first_person = entity.flags & KILN_ENTITY_FIRST_PERSON;
        item->has_inputs = posed && posed->inputs && kiln_material_reads_inputs(material);
        if (!pvs->world)
            items->count++;
        else if (!add_in_world(plan, *item, seen == pvs->entity, items))
            return false;
    }
    return true;
}

static inline __attribute__((always_inline)) bool cull_entity(const kiln_cull_plan *plan,
                                                              const kiln_layer *layer,
                                                              const layer_entity *entity,
                                                              kiln_item_array *items)
{
    if (box_is_empty(entity->bounds))
        return true;
    const f4 eye = plan->camera->eye;
    const box world =
        plan->flatten ? box_transform(&plan->flatten->transform, entity->bounds) : entity->bounds;
    const bool seen = kiln_camera_sees(plan->camera, (box){ world.min - eye, world.max - eye }) ||
                      kiln_model_may_leave_bounds(entity->model) || plan->everything;
    return !seen || add_parts(plan, layer, entity, items);
}

/* In the order that it was given in, so that it draws what the same entities would in a frame. */
KILN_HOT static bool cull_group(const kiln_cull_plan *plan, const kiln_layer *layer,
                                const group_resource *group, kiln_item_array *items)
{
    enum { AHEAD = 8 };
    kiln_sorted_array *found = &plan->culler->found;
    kiln_array_clear(found);
    if (!kiln_group_find(group, plan->everything ? NULL : plan->camera,
                         plan->flatten ? &plan->flatten->transform : NULL, found) ||
        !kiln_array_reserve(found, found->count))
        return false;
    const size_t count = found->count;
    const kiln_sorted *order = kiln_sort(found->items, &found->items[count], count);
    const layer_entity *entities = group->layer->entities.items;
    for (size_t i = 0; i < count; i++) {
        kiln_fiber_share_at(i);
        __builtin_prefetch(&entities[order[KILN_MIN(i + 2 * AHEAD, count - 1)].item]);
        __builtin_prefetch(entities[order[KILN_MIN(i + AHEAD, count - 1)].item].record);
        if (!cull_entity(plan, layer, &entities[order[i].item], items))
            return false;
    }
    return true;
}

static bool cull_transient(const kiln_cull_plan *plan, const kiln_layer *layer, uint32_t index,
                           kiln_item_array *items)
{
    const layer_transient *given = &layer->transients.items[index];
    material_resource *material = given->material ? given->material : plan->fallback;
    if (plan->shadow &&
        (given->flags & KILN_ENTITY_NO_SHADOW || !casts_shadow(&kiln_transient_mesh, material) ||
         (plan->flatten && !rises_above(plan->flatten->plane, &AFFINE_IDENTITY,
                                        &(kiln_part_pose){ AFFINE_IDENTITY, .bounds = given->pose.bounds }))))
        return true;
    affine transform = plan->flatten ? plan->flatten->transform : AFFINE_IDENTITY;
    transform.origin -= plan->camera->eye;
    const box bounds = box_transform(&transform, given->pose.bounds);
    if (!plan->everything && !kiln_camera_sees(plan->camera, bounds))
        return true;
    plan->culler->found_glass |= (material->variant.features & KILN_WITH(TRANSMISSION)) != 0;
    f4 tint = { 1, 1, 1, 1 };
    if (layer->store->overrides.count &&
        !(material = kiln_override_apply(plan->override_cache, layer->store, material, given->id, &tint)))
        return false;
    const kiln_item item = { transform,
                             tint,
                             &kiln_transient_mesh,
                             material,
                             &given->pose,
                             layer,
                             .id = given->id,
                             .part = index,
                             .depth = -dot3(box_centre(bounds), plan->camera->back),
                             .first_person = given->flags & KILN_ENTITY_FIRST_PERSON,
                             .has_inputs = given->inputs && kiln_material_reads_inputs(material) };
    return plan->culler->pvs.world ? add_in_world(plan, item, false, items)
                                   : kiln_array_append(items, &item, 1) != NULL;
}

KILN_HOT static bool cull_layer(const kiln_cull_plan *plan, const kiln_layer *layer, kiln_item_array *items)
{
    KILN_EACH_SEEN(i, layer, KILN_ENTITIES, plan->mask) {
        kiln_fiber_share_at(i);
        if (!cull_entity(plan, layer, &layer->entities.items[i], items))
            return false;
    }
    KILN_EACH_SEEN(i, layer, KILN_GROUPS, plan->mask)
        if (!cull_group(plan, layer, layer->groups.items[i], items))
            return false;
    KILN_EACH_SEEN(i, layer, KILN_TRANSIENTS, plan->mask)
        if (!cull_transient(plan, layer, i, items))
            return false;
    return true;
}

/* Any item may come to be seen through none of a world's fogs, through one or through two. */
static bool add_in_every_fog(const kiln_world *world, kiln_item_array *items)
{
    static const kiln_fog_pair fogs[] = { 0, 1, 1 | 2 << 8 };
    const size_t count = items->count, ways = KILN_MIN(world->fogs.count + 1, KILN_LENGTH(fogs));
    if (!kiln_array_grow(items, count * (ways - 1)))
        return false;
    for (size_t i = 0; i < items->count; i++) {
        kiln_item *item = &items->items[i];
        *item = items->items[i % count];
        item->fogs = item->material->flags & KILN_MATERIAL_SKY ? 0 : fogs[i / count];
    }
    return true;
}

bool kiln_cull(const kiln_cull_plan *plan, kiln_item_array *items)
{
    const kiln_world *world = plan->culler->pvs.world;
    plan->culler->found_glass &= plan->shadow;
    kiln_array_for_each(kiln_layer *const, layer, &plan->scene->layers)
        if (!cull_layer(plan, *layer, items))
            return false;
    return !plan->everything || plan->shadow || !world || add_in_every_fog(world, items);
}

void kiln_culler_finish(kiln_culler *culler)
{
    kiln_pvs_finish(&culler->pvs);
    kiln_array_finish(&culler->ranges);
    kiln_array_finish(&culler->found);
}

box kiln_items_bounds(const kiln_item_array *items, const affine *frame)
{
    box bounds = BOX_EMPTY;
    kiln_array_for_each(const kiln_item, item, items) {
        const affine transform = affine_times(frame, &item->transform);
        bounds = box_join(bounds, box_transform(&transform, item->pose->bounds));
    }
    return bounds;
}
