#include "cull.h"

typedef struct {
    const kiln_scene *scene;
    const kiln_camera *camera;
    bool shadow;
    const affine *flatten;
    material_resource *fallback;
} cull_job;

static bool add_parts(const cull_job *job, const scene_entity *seen, kiln_buffer *items)
{
    const kiln_entity entity = kiln_entity_read(seen->record, seen->stride);
    if (job->shadow && entity.flags & KILN_ENTITY_NO_SHADOW)
        return true;
    const size_t part_count = KILN_COUNT(model_part, &seen->model->parts);
    kiln_item *item = kiln_buffer_reserve(items, part_count * sizeof *item);
    if (!item)
        return false;

    affine placed = affine_load(entity.transform);
    if (job->flatten)
        placed = affine_times(job->flatten, &placed);
    placed.origin -= job->camera->eye;
    const f4 white = { 1, 1, 1, 1 }, given = load4(entity.tint);
    const f4 tint = entity.flags & KILN_ENTITY_LITERAL ? given : or_default(given, white);
    material_resource *instead =
        kiln_handles_find(&job->scene->store->handles, entity.material.id, KILN_KIND_MATERIAL);

    KILN_EACH(const model_part, part, &seen->model->parts) {
        material_resource *material = instead ? instead : part->material ? part->material : job->fallback;
        mesh_resource *mesh = part->mesh;
        if (!mesh->index_count || (job->shadow && (mesh->shape.primitive != KILN_PRIMITIVE_TRIANGLES ||
                                                   material->variant.features & KILN_WITH(TRANSMISSION))))
            continue;
        const affine transform = part->moved ? affine_times(&placed, &part->transform) : placed;
        if (part_count > 1 && !(mesh->shape.flags & KILN_MESH_NO_CULL) &&
            !kiln_camera_sees(job->camera, box_transform(&transform, mesh->bounds)))
            continue;
        const float depth = -dot3(affine_point(&transform, box_centre(mesh->bounds)), job->camera->back);
        *item++ = (kiln_item){
            transform,           tint, mesh, material, entity.id, depth, affine_mirrors(&transform),
            !all4(tint == white)
        };
        items->size += sizeof *item;
    }
    return true;
}

bool kiln_cull(const kiln_scene *scene, const kiln_camera *camera, bool shadow, const affine *flatten,
               material_resource *fallback, kiln_buffer *items)
{
    const cull_job job = { scene, camera, shadow, flatten, fallback };
    KILN_EACH(const scene_entity, entity, &scene->entities) {
        const box world = flatten ? box_transform(flatten, entity->bounds) : entity->bounds;
        const bool seen = entity->unbounded ||
                          kiln_camera_sees(camera, (box){ world.min - camera->eye, world.max - camera->eye });
        if (seen && !add_parts(&job, entity, items))
            return false;
    }
    return true;
}

box kiln_items_bounds(const kiln_buffer *items, const affine *frame)
{
    box bounds = BOX_EMPTY;
    KILN_EACH(const kiln_item, item, items) {
        const affine transform = affine_times(frame, &item->transform);
        bounds = box_join(bounds, box_transform(&transform, item->mesh->bounds));
    }
    return bounds;
}
