#include "cull.h"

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
    return mesh->shape.primitive == KILN_PRIMITIVE_TRIANGLES &&
           !(material->variant.features & KILN_WITH(TRANSMISSION));
}

static bool add_parts(const kiln_cull_plan *plan, const kiln_layer *layer, const layer_entity *seen,
                      kiln_buffer *items)
{
    const kiln_entity entity = kiln_entity_read(seen->record, seen->stride);
    if (plan->shadow && entity.flags & KILN_ENTITY_NO_SHADOW)
        return true;
    const model_resource *model = seen->model;
    const size_t part_count = KILN_COUNT(model_part, &model->parts);
    kiln_item *item = kiln_buffer_reserve(items, part_count * sizeof *item);
    if (!item)
        return false;

    const posed_entity *posed = seen->posed ? KILN_AT(posed_entity, &layer->posed, seen->posed - 1) : NULL;
    const kiln_part_pose *poses = posed && posed->parts
                                      ? KILN_AT(kiln_part_pose, &layer->part_poses, posed->parts - 1)
                                      : model->rest.data;
    affine placed = posed ? posed->transform : affine_load(entity.transform);
    const float size = model->has_levels ? size_px(plan, model, &placed) : 0;
    if (plan->flatten)
        placed = affine_times(plan->flatten, &placed);
    placed.origin -= plan->camera->eye;
    const f4 white = { 1, 1, 1, 1 }, given = load4(entity.tint);
    const f4 tint = entity.flags & KILN_ENTITY_LITERAL ? given : or_default(given, white);

    for (size_t i = 0; i < part_count; i++) {
        const model_part *part = KILN_AT(model_part, &model->parts, i);
        const kiln_part_pose *pose = &poses[i];
        material_resource *material = seen->material   ? seen->material
                                      : part->material ? part->material
                                                       : plan->fallback;
        mesh_resource *mesh = part->mesh;
        if (!mesh->index_count || size < part->min_px || size >= part->max_px ||
            (plan->shadow && !casts_shadow(mesh, material)))
            continue;
        const affine transform = pose->moved ? affine_times(&placed, &pose->transform) : placed;
        if (part_count > 1 && !(mesh->shape.flags & KILN_MESH_NO_CULL) &&
            !kiln_camera_sees(plan->camera, box_transform(&transform, pose->bounds)))
            continue;
        f4 own_tint = tint;
        if (layer->store->overrides.size &&
            !(material = kiln_restyle(plan->restyler, layer->store, material, entity.id, &own_tint)))
            return false;
        *item++ = (kiln_item){ .transform = transform,
                               .tint = own_tint,
                               .mesh = mesh,
                               .material = material,
                               .pose = pose,
                               .layer = layer,
                               .id = entity.id,
                               .part = i,
                               .depth = -dot3(affine_point(&transform, box_centre(pose->bounds)),
                                              plan->camera->back),
                               .mirrored = affine_mirrors(&transform) != pose->mirrored,
                               .tinted = !all4(own_tint == white) };
        items->size += sizeof *item;
    }
    return true;
}

static bool cull_layer(const kiln_cull_plan *plan, const kiln_layer *layer, kiln_buffer *items)
{
    const f4 eye = plan->camera->eye;
    KILN_EACH(const layer_entity, entity, &layer->entities) {
        if (box_is_empty(entity->bounds))
            continue;
        const box world = plan->flatten ? box_transform(plan->flatten, entity->bounds) : entity->bounds;
        const bool seen = kiln_camera_sees(plan->camera, (box){ world.min - eye, world.max - eye }) ||
                          entity->model->unbounded;
        if (seen && !add_parts(plan, layer, entity, items))
            return false;
    }
    return true;
}

bool kiln_cull(const kiln_cull_plan *plan, kiln_buffer *items)
{
    KILN_EACH(kiln_layer *const, layer, &plan->scene->layers)
        if (!cull_layer(plan, *layer, items))
            return false;
    return true;
}

box kiln_items_bounds(const kiln_buffer *items, const affine *frame)
{
    box bounds = BOX_EMPTY;
    KILN_EACH(const kiln_item, item, items) {
        const affine transform = affine_times(frame, &item->transform);
        bounds = box_join(bounds, box_transform(&transform, item->pose->bounds));
    }
    return bounds;
}
