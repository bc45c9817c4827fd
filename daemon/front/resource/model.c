#include "model.h"
#include "texture.h"
#include "world.h"

#define UNITS_A_BONE (sizeof(affine) / sizeof(f4))

static void finish(kiln_resource *resource)
{
    model_resource *model = (model_resource *)resource;
    kiln_array_for_each(model_part, part, &model->parts) {
        kiln_resource_release(part->mesh);
        kiln_resource_release(part->material);
    }
    kiln_array_finish(&model->parts);
    kiln_array_finish(&model->node_ids.of_parts);
    kiln_array_finish(&model->material_ids.of_parts);
    kiln_array_finish(&model->rest);
    kiln_array_finish(&model->rest_data.units);
    kiln_material_animation_finish(&model->material_animation);
    kiln_rig_finish(&model->rig);
    kiln_world_destroy(model->world);
}

static bool read_parts(kiln_store *store, const kiln_model_desc *desc, model_resource *model)
{
    model_part *part = kiln_array_grow(&model->parts, desc->part_count);
    for (size_t i = 0; part && i < desc->part_count; i++) {
        const kiln_part *given = &desc->parts[i];
        part[i] = (model_part){ kiln_resource_hold(store, given->mesh.id),
                                kiln_resource_hold(store, given->material.id),
                                given->node,
                                given->first_bone,
                                given->first_morph,
                                given->min_px,
                                given->max_px > 0 ? given->max_px : INFINITY,
                                0 };
        model->has_levels |= given->min_px > 0 || given->max_px > 0;
    }
    return part && kiln_part_ids_init(&model->node_ids, desc->parts, desc->part_count, KILN_IDS_BY_NODE) &&
           kiln_part_ids_init(&model->material_ids, desc->parts, desc->part_count, KILN_IDS_BY_MATERIAL);
}

static bool read_material_animation(model_resource *model)
{
    const kiln_rig *rig = &model->rig;
    for (size_t i = rig->clip_ends[rig->clip_count]; i-- > 0;) {
        const kiln_channel *channel = &rig->channels[i];
        if (channel->property == KILN_PROPERTY_MATERIAL &&
            !kiln_material_animation_prepend(&model->material_animation, channel,
                                             model->parts.items[channel->target - 1].material))
            return false;
    }
    kiln_array_for_each(model_part, part, &model->parts)
        part->moved_material = kiln_material_animation_find(&model->material_animation, part->material);
    return true;
}

/* A part may show a mesh undeformed. But if all do, the lists were counted from 0. */
static kiln_status check_ties(const kiln_store *store, const kiln_model_desc *desc, kiln_error *err)
{
    uint32_t bones = 0, morphs = 0, first_bones = 0, first_morphs = 0;
    for (size_t i = 0; i < desc->part_count; i++) {
        const mesh_resource *mesh =
            kiln_handles_find(&store->handles, desc->parts[i].mesh.id, KILN_KIND_MESH);
        bones |= kiln_mesh_has_bones(mesh) && !desc->parts[i].node;
        morphs |= mesh->shape.morph_count;
        first_bones |= desc->parts[i].first_bone;
        first_morphs |= desc->parts[i].first_morph;
    }
    if (desc->bone_count && bones && !first_bones)
        return kiln_fail(err, KILN_ERR_INVALID,
                         "no part has a first_bone, so none is skinned; bones count from 1");
    if (desc->morph_count && morphs && !first_morphs)
        return kiln_fail(err, KILN_ERR_INVALID,
                         "no part has a first_morph, so none is morphed; morphs count from 1");
    return KILN_OK;
}

/* A texture of one texel is a plain colour, and a custom shader may find its own way round one. */
static bool needs_coordinates(const material_resource *material)
{
    for (size_t i = 0; material && !material->shader && i < KILN_MAP_COUNT; i++) {
        const kiln_resource *image = material->textures[i];
        const texture_resource *texture =
            image && image->kind == KILN_KIND_TEXTURE ? (const texture_resource *)image : NULL;
        if (image && (!texture || texture->desc.width > 1 || texture->desc.height > 1))
            return true;
    }
    return false;
}

static kiln_status check_maps(const kiln_store *store, const kiln_model_desc *desc, kiln_error *err)
{
    for (size_t i = 0; i < desc->part_count; i++) {
        const mesh_resource *mesh =
            kiln_handles_find(&store->handles, desc->parts[i].mesh.id, KILN_KIND_MESH);
        if (!(mesh->layout & (1U << KILN_UV0 | 1U << KILN_UV1)) &&
            needs_coordinates(
                kiln_handles_find(&store->handles, desc->parts[i].material.id, KILN_KIND_MATERIAL)))
            return kiln_fail(
                err, KILN_ERR_INVALID,
                "parts[%zu] has a material with a map, which would show one texel; give its mesh uv0", i);
    }
    return KILN_OK;
}

kiln_status kiln_model_define(const kiln_change *change, kiln_error *err)
{
    const kiln_model_desc *desc = &change->body->model;
    model_resource next = { .version = change->store->geometry_version - 1,
                            .defined_at = change->store->registry->layers_read },
                   *model = NULL;
    if (!change->store->is_replay) {
        KILN_TRY(check_ties(change->store, desc, err));
        KILN_TRY(check_maps(change->store, desc, err));
    }
    KILN_TRY(kiln_rig_init(&next.rig, desc, err));
    if (read_parts(change->store, desc, &next) && read_material_animation(&next))
        model = change->live ? change->live
                             : kiln_resource_create(change->store, KILN_KIND_MODEL, sizeof *model, finish);
    if (!model) {
        finish(&next.base);
        return kiln_fail_memory(err);
    }
    finish(&model->base); /* first, since it may free the neighbours that the base is linked to */
    next.base = model->base;
    *model = next;
    change->store->geometry_version += change->live != NULL;
    change->store->most_parts = KILN_MAX(change->store->most_parts, desc->part_count);
    kiln_resource_set_bytes(&model->base,
                            sizeof *model + kiln_array_bytes(&model->parts) + model->rig.bytes +
                                kiln_material_animation_bytes(&model->material_animation) +
                                desc->part_count * (sizeof(kiln_part_pose) + 2 * sizeof(uint32_t)));
    kiln_resource_publish(change, &model->base, desc->label);
    return KILN_OK;
}

static bool add_morphs(const model_part *part, const float *weights, kiln_part_pose *pose)
{
    const mesh_resource *mesh = part->mesh;
    pose->morphs = pose->data->units.count;
    for (uint32_t i = 0; part->first_morph && i < mesh->shape.morph_count; i++) {
        const kiln_active_morph morph = { i * mesh->shape.vertex_count * mesh->morph_stride,
                                          weights[part->first_morph + i], i, 0 };
        if (morph.weight != 0 && !kiln_array_append(&pose->data->units, (const f4 *)&morph, 1))
            return false;
        pose->morph_count += morph.weight != 0;
    }
    return true;
}

bool kiln_model_pose(const model_resource *model, const kiln_poser *poser, kiln_part_pose_array *parts,
                     kiln_pose_data *data, box *bounds)
{
    const uint32_t first_unit = data->units.count;
    affine *bones = (affine *)kiln_array_grow(&data->units, model->rig.bone_count * UNITS_A_BONE);
    kiln_part_pose *pose = kiln_array_grow(parts, model->parts.count);
    if (!bones || !pose)
        return false;
    for (uint32_t i = 0; i < model->rig.bone_count; i++)
        bones[i] = kiln_poser_bone(poser, i + 1);

    *bounds = BOX_EMPTY;
    kiln_array_for_each(const model_part, part, &model->parts) {
        const bool skinned = part->first_bone && kiln_mesh_has_bones(part->mesh);
        const uint32_t node = skinned ? 0 : part->node;
        *pose = (kiln_part_pose){
            poser->nodes[node], part->mesh->bounds, data, .hidden = kiln_poser_hides(poser, part->node),
            .moved = node != 0, .skinned = skinned
        };
        if (skinned) {
            pose->bones = first_unit + (part->first_bone - 1) * UNITS_A_BONE;
            pose->mirrored = affine_mirrors((const affine *)&data->units.items[pose->bones]);
        }
        if (!add_morphs(part, poser->weights, pose))
            return false;
        const bool is_drawn = part->mesh->index_count && !pose->hidden;
        if (is_drawn && kiln_pose_deforms(pose))
            pose->bounds = kiln_deform_bounds(part->mesh, pose);
        if (is_drawn)
            *bounds = box_join(*bounds, box_transform(&pose->transform, pose->bounds));
        pose++;
    }
    return true;
}

/* A mesh may change after the model is made, so this is known only now. */
static kiln_status check_part(const model_resource *model, const model_part *part, kiln_error *err)
{
    const mesh_resource *mesh = part->mesh;
    if (part->first_bone && kiln_mesh_has_bones(mesh) &&
        mesh->greatest_bone > model->rig.bone_count - part->first_bone)
        return kiln_fail(
            err, KILN_ERR_INVALID,
            "the mesh \"%s\" uses bone %u, but its part has first_bone %u in a model of %u bones",
            mesh->base.label, mesh->greatest_bone, part->first_bone, model->rig.bone_count);
    if (part->first_morph && part->first_morph - 1 + mesh->shape.morph_count > model->rig.morph_count)
        return kiln_fail(err, KILN_ERR_INVALID,
                         "the mesh \"%s\" has %u morphs, but its part has first_morph %u in a model of %u",
                         mesh->base.label, mesh->shape.morph_count, part->first_morph,
                         model->rig.morph_count);
    return KILN_OK;
}

kiln_status kiln_model_refresh(model_resource *model, kiln_error *err)
{
    model->unbounded = model->has_points = false;
    model->triangles = 0;
    kiln_array_for_each(model_part, part, &model->parts) {
        KILN_TRY(kiln_mesh_refresh(part->mesh, err));
        KILN_TRY(check_part(model, part, err));
        model->triangles += isinf(part->max_px) ? part->mesh->index_count / 3 : 0;
        model->unbounded |= part->mesh->index_count && part->mesh->shape.flags & KILN_MESH_NO_CULL;
        model->has_points |= part->mesh->shape.primitive == KILN_PRIMITIVE_POINTS;
    }
    if (model->world)
        KILN_TRY(kiln_world_refresh(model->world, model, err));
    kiln_poser *poser = &model->base.store->registry->poser;
    model->rest.count = model->rest_data.units.count = 0;
    if (!kiln_poser_begin(poser, &model->rig, &(kiln_pose){ 0 }))
        return kiln_fail_memory(err);
    kiln_poser_solve(poser);
    if (!kiln_model_pose(model, poser, &model->rest, &model->rest_data, &model->bounds))
        return kiln_fail_memory(err);
    model->version = model->base.store->geometry_version;
    return KILN_OK;
}
