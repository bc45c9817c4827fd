#include "model.h"
#include "check.h"

#include <stdlib.h>

static void release_parts(kiln_buffer *parts)
{
    KILN_EACH(model_part, part, parts) {
        kiln_resource_release(part->mesh);
        kiln_resource_release(part->material);
    }
    kiln_buffer_finish(parts);
}

static void finish(kiln_resource *resource)
{
    release_parts(&((model_resource *)resource)->parts);
}

static bool read_parts(kiln_store *store, const kiln_model_desc *desc, kiln_buffer *parts)
{
    affine *nodes = malloc(((size_t)desc->node_count + 1) * sizeof *nodes);
    model_part *part = nodes ? kiln_buffer_grow(parts, desc->part_count * sizeof *part) : NULL;
    if (part) {
        nodes[0] = AFFINE_IDENTITY;
        for (size_t i = 0; i < desc->node_count; i++) {
            const affine local = affine_load(desc->nodes[i].transform);
            nodes[i + 1] = affine_times(&nodes[desc->nodes[i].parent], &local);
        }
        for (size_t i = 0; i < desc->part_count; i++) {
            const kiln_part *given = &desc->parts[i];
            part[i] =
                (model_part){ nodes[given->node], given->node != 0, kiln_resource_hold(store, given->mesh.id),
                              kiln_resource_hold(store, given->material.id) };
        }
    }
    free(nodes);
    return part != NULL;
}

kiln_status kiln_model_define(const kiln_change *change, kiln_error *err)
{
    const kiln_model_desc *desc = &change->body->model;
    KILN_TRY(kiln_check_model(desc, err));
    kiln_buffer parts = { 0 };
    model_resource *model = NULL;
    if (read_parts(change->store, desc, &parts))
        model = change->live ? change->live
                             : kiln_resource_create(change->store, KILN_KIND_MODEL, sizeof *model, finish);
    if (!model) {
        release_parts(&parts);
        return kiln_fail_memory(err);
    }
    release_parts(&model->parts);
    model->parts = parts;
    model->version = change->store->geometry_version - 1;
    kiln_resource_weigh(&model->base, sizeof *model + parts.size);
    kiln_resource_publish(change, &model->base, desc->label);
    return KILN_OK;
}

kiln_status kiln_model_settle(model_resource *model, kiln_error *err)
{
    model->bounds = BOX_EMPTY;
    model->unbounded = false;
    KILN_EACH(model_part, part, &model->parts) {
        KILN_TRY(kiln_mesh_settle(part->mesh, err));
        if (!part->mesh->index_count)
            continue;
        model->bounds = box_join(model->bounds, box_transform(&part->transform, part->mesh->bounds));
        model->unbounded |= (part->mesh->shape.flags & KILN_MESH_NO_CULL) != 0;
    }
    model->version = model->base.store->geometry_version;
    return KILN_OK;
}
