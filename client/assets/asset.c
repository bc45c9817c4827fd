/* asset.c: a kiln_asset is a model builder that a reader has filled, and a summary of it. */
#include "asset.h"

#include "attachments.h"
#include "lod.h"
#include "material.h"
#include "mesh.h"
#include "model/formats.h"
#include "point_size.h"
#include "rebase.h"
#include "vectors.h"

#include <locale.h>
#include <stdlib.h>

static void count_contents(kiln_asset *asset)
{
    const kiln_builder *builder = &asset->builder;
    kiln_asset_info *info = &asset->info;
    info->parts = builder->parts.count;
    info->materials = builder->materials.count;
    info->lights = builder->lights.count;
    info->cameras = builder->cameras.count;
    info->warnings = builder->warnings.count;
    info->nodes = builder->nodes.count;
    info->morphs = builder->morphs.count - builder->control_count;
    info->clips = builder->clips.count;
    info->scenes = builder->scenes.count;
    info->variants = builder->variants.count;
    info->scene = builder->scene;
    info->is_world = builder->world.size != 0;
    info->images = 0;
    kiln_array_for_each(const kiln_builder_image, image, &builder->images)
        info->images += !image->lost;
    info->vertices = info->triangles = 0;
    kiln_array_for_each(const kiln_part, part, &builder->parts) {
        const kiln_mesh_desc *mesh = &kiln_builder_mesh_at(builder, part->mesh.id)->desc;
        if (!kiln_part_is_finest(part))
            continue;
        info->vertices += mesh->vertex_count;
        info->triangles += mesh->primitive == KILN_PRIMITIVE_TRIANGLES ? kiln_mesh_corners(mesh) / 3 : 0;
    }
}

/* Follows the builder's worlds and weights. */
static kiln_status measure(kiln_asset *asset, kiln_error *err)
{
    kiln_asset_info *info = &asset->info;
    kiln_builder_follow_controls(&asset->builder);
    kiln_builder_follow_nodes(&asset->builder);
    if (!kiln_posed_geometry_update(&asset->posed, &asset->builder))
        return kiln_fail(err, KILN_ERR_MEMORY, "%s: out of memory for the posed vertices",
                         asset->builder.path);
    for (int axis = 0; axis < 3; axis++) {
        const vec3s direction = { { axis == 0, axis == 1, axis == 2 } };
        info->max[axis] = kiln_posed_geometry_extent(&asset->posed, direction);
        info->min[axis] = 0 - kiln_posed_geometry_extent(&asset->posed, glms_vec3_negate(direction));
        if (!isfinite(info->max[axis] - info->min[axis]))
            return kiln_fail(err, KILN_ERR_FILE, "%s: the model's size is not finite", asset->builder.path);
    }
    return KILN_OK;
}

static kiln_status rebase(kiln_asset *asset)
{
    kiln_asset_info *info = &asset->info;
    kiln_vec3_store(
        info->origin, 0,
        kiln_builder_rebase(&asset->builder, kiln_vec3_load(info->min, 0), kiln_vec3_load(info->max, 0)));
    if (kiln_all_zero(info->origin, 3))
        return KILN_OK;
    kiln_posing_finish(&asset->posing); /* its rig is a copy of the old nodes */
    asset->posing = (kiln_posing){ 0 };
    return kiln_asset_set_pose(asset, NULL, &asset->builder.error);
}

static bool has_hidden_nodes(const kiln_builder *builder)
{
    kiln_array_for_each(const kiln_node, node, &builder->nodes)
        if (node->flags & KILN_NODE_HIDDEN)
            return true;
    return false;
}

static kiln_status fill(kiln_asset *asset, const kiln_asset_desc *desc)
{
    kiln_builder *builder = &asset->builder;
    KILN_TRY(kiln_builder_read(builder, desc));
    KILN_TRY(has_hidden_nodes(builder) ? kiln_asset_set_pose(asset, NULL, &builder->error)
                                       : measure(asset, &builder->error));
    if (desc->flags & KILN_ASSET_REBASE)
        KILN_TRY(rebase(asset));
    if (desc->flags & KILN_ASSET_NO_OCCLUSION)
        kiln_builder_drop_occlusion(builder);
    if (desc->flags & KILN_ASSET_MAKE_LODS)
        kiln_lod_generate(builder, &asset->posing, glm_vec3_distance(asset->info.min, asset->info.max));
    if (desc->flags & KILN_ASSET_WIREFRAME)
        kiln_array_for_each(kiln_builder_material, material, &builder->materials)
            material->desc.flags |= KILN_MATERIAL_WIREFRAME;
    kiln_builder_size_points(builder, desc->point_size_px, desc->point_size_m);
    if (!kiln_asset_name_ids(asset))
        kiln_builder_fail_memory(builder);
    if (!kiln_builder_ok(builder))
        kiln_error_prefix(&builder->error, "%s: ", builder->path);
    return builder->error.code;
}

kiln_status kiln_asset_read_in(const kiln_builder *game, const kiln_asset_desc *desc, kiln_asset **out,
                               kiln_error *err)
{
    *out = NULL;
    kiln_asset_desc known = { 0 };
    if (desc)
        memcpy(&known, desc, KILN_MIN(desc->size, sizeof known));
    if (!known.path)
        return kiln_fail(err, KILN_ERR_INVALID, "a kiln_asset_desc needs its size and a path");
    for (uint32_t i = 0; i < known.animation_count; i++)
        if (!known.animations || !known.animations[i])
            return kiln_fail(err, KILN_ERR_INVALID, "animations[%u] is NULL; give a path", i);
    if (!(known.point_size_px >= 0 && known.point_size_px <= KILN_MAX_POINT_PX))
        return kiln_fail(err, KILN_ERR_INVALID, "point_size_px is %g; use 0 to %d", known.point_size_px,
                         KILN_MAX_POINT_PX);
    if (!(known.point_size_m >= 0 && isfinite(known.point_size_m)))
        return kiln_fail(err, KILN_ERR_INVALID, "point_size_m is %g; use 0 or more", known.point_size_m);
    kiln_asset *asset = calloc(1, sizeof *asset);
    if (!asset)
        return kiln_fail_memory(err);
    kiln_builder_init(&asset->builder, known.path);
    if (game)
        kiln_builder_join_game(&asset->builder, game);
    /* The host program's locale would change how the readers take numbers and letter case. */
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0), host = uselocale(plain);
    const kiln_status status = fill(asset, &known);
    uselocale(host);
    freelocale(plain);
    if (status != KILN_OK) {
        const kiln_error error = asset->builder.error;
        kiln_asset_destroy(asset);
        return kiln_fail(err, error.code, "%s", error.message);
    }
    count_contents(asset);
    *out = asset;
    return KILN_OK;
}

kiln_status kiln_asset_read(const kiln_asset_desc *desc, kiln_asset **out, kiln_error *err)
{
    return kiln_asset_read_in(NULL, desc, out, err);
}

kiln_status kiln_asset_run_upload(kiln_asset *asset, kiln_upload_job job, kiln_error *err)
{
    const kiln_status status = kiln_builder_upload(&asset->builder, job, err);
    if (status == KILN_ERR_INVALID || status == KILN_ERR_LIMIT)
        kiln_error_prefix(err, "%s: ", asset->builder.path);
    count_contents(asset);
    return status;
}

kiln_status kiln_asset_upload(kiln_client *client, kiln_asset *asset, kiln_model *out, kiln_error *err)
{
    *out = (kiln_model){ 0 };
    return kiln_asset_run_upload(asset, (kiln_upload_job){ client, .model = out }, err);
}

kiln_status kiln_asset_upload_nodes(kiln_client *client, kiln_asset *asset, kiln_model *out, size_t room,
                                    kiln_error *err)
{
    memset(out, 0, room * sizeof *out);
    if (room <= asset->info.nodes)
        return kiln_fail(err, KILN_ERR_INVALID, "room is %zu; the asset needs %u", room,
                         asset->info.nodes + 1);
    return kiln_asset_run_upload(asset, (kiln_upload_job){ client, .node_models = out }, err);
}

kiln_status kiln_asset_pose(kiln_asset *asset, const kiln_pose *pose, const kiln_weight *weights,
                            size_t count, kiln_error *err)
{
    const kiln_status status = kiln_posing_apply(&asset->posing, &asset->builder, pose, err);
    if (status) {
        kiln_error_prefix(err, "%s: ", asset->builder.path);
        return status;
    }
    for (size_t i = 0; i < count; i++)
        asset->builder.weights.items[weights[i].morph - 1] = weights[i].weight;
    return measure(asset, err);
}

kiln_status kiln_asset_set_pose(kiln_asset *asset, const kiln_pose *pose, kiln_error *err)
{
    return kiln_asset_pose(asset, pose ? pose : &(kiln_pose){ 0 }, NULL, 0, err);
}

void kiln_asset_destroy(kiln_asset *asset)
{
    if (!asset)
        return;
    kiln_posing_finish(&asset->posing);
    kiln_posed_geometry_finish(&asset->posed);
    for (size_t i = 0; i < KILN_LENGTH(asset->id_names); i++)
        kiln_array_finish(&asset->id_names[i]);
    kiln_builder_finish(&asset->builder);
    free(asset);
}

const kiln_asset_info *kiln_asset_get_info(const kiln_asset *asset)
{
    return &asset->info;
}

const kiln_light *kiln_asset_get_light(const kiln_asset *asset, uint32_t index)
{
    return index < asset->info.lights ? &asset->builder.lights.items[index].light : NULL;
}

const kiln_asset_camera *kiln_asset_get_camera(const kiln_asset *asset, uint32_t index)
{
    return index < asset->info.cameras ? &asset->builder.cameras.items[index].camera : NULL;
}

const char *kiln_asset_get_warning(const kiln_asset *asset, uint32_t index)
{
    return index < asset->info.warnings ? asset->builder.warnings.items[index] : NULL;
}

const char *kiln_asset_get_scene(const kiln_asset *asset, uint32_t index)
{
    return index < asset->info.scenes ? asset->builder.scenes.items[index] : NULL;
}

const char *kiln_asset_get_variant(const kiln_asset *asset, uint32_t index)
{
    return index < asset->info.variants ? asset->builder.variants.items[index] : NULL;
}

static uint32_t most_influences(const kiln_mesh_desc *mesh)
{
    const float *weights = mesh->weights1 ? mesh->weights1 : mesh->weights0;
    uint32_t most = 0;
    for (size_t i = 0; weights && i < (size_t)4 * mesh->vertex_count; i++)
        most = weights[i] > 0 ? KILN_MAX(most, i % 4 + 1) : most;
    return most + (mesh->weights1 ? 4 : 0);
}

/* Both structs start with their size, and the caller's may be of another release. */
static void give(void *out, const void *whole, size_t size)
{
    const uint32_t room = *(const uint32_t *)out;
    memset(out, 0, room);
    memcpy(out, whole, KILN_MIN(room, size));
    *(uint32_t *)out = room;
}

bool kiln_asset_get_part(const kiln_asset *asset, uint32_t index, kiln_asset_part *out)
{
    if (index >= asset->info.parts)
        return false;
    const kiln_part *part = &asset->builder.parts.items[index];
    const kiln_mesh_desc *mesh = &kiln_builder_mesh_at(&asset->builder, part->mesh.id)->desc;
    const kiln_asset_part whole = {
        .name = mesh->label,
        .material = kiln_builder_material_at(&asset->builder, part->material.id)->desc.label,
        .primitive = mesh->primitive,
        .vertices = mesh->vertex_count,
        .primitives = kiln_mesh_corners(mesh) / kiln_primitive_corners(mesh->primitive),
        .influences = part->first_bone ? most_influences(mesh) : 0,
        .morphs = part->first_morph ? mesh->morph_count : 0,
        .node = part->node,
        .min_px = part->min_px,
        .max_px = part->max_px
    };
    give(out, &whole, sizeof whole);
    return true;
}

bool kiln_asset_get_mesh(const kiln_asset *asset, uint32_t part, kiln_mesh_desc *out)
{
    if (part >= asset->info.parts)
        return false;
    const kiln_builder *builder = &asset->builder;
    give(out, &kiln_builder_mesh_at(builder, builder->parts.items[part].mesh.id)->desc, sizeof *out);
    return true;
}

bool kiln_asset_get_material(const kiln_asset *asset, uint32_t part, kiln_material_desc *out)
{
    if (part >= asset->info.parts)
        return false;
    const kiln_builder *builder = &asset->builder;
    kiln_material_desc whole =
        kiln_builder_material_at(builder, builder->parts.items[part].material.id)->desc;
    for (size_t i = 0; i < KILN_MATERIAL_MAPS; i++)
        kiln_material_map(&whole, i)->texture.id = 0;
    whole.shader.id = whole.param_count = whole.page_count = 0;
    whole.params = NULL;
    whole.pages = NULL;
    give(out, &whole, sizeof whole);
    return true;
}

bool kiln_asset_get_node(const kiln_asset *asset, uint32_t node, kiln_asset_node *out)
{
    if (node - 1 >= asset->info.nodes)
        return false;
    const kiln_node *found = &asset->builder.nodes.items[node - 1];
    kiln_asset_node whole = { .name = found->name,
                              .parent = found->parent,
                              .roles = asset->builder.roles.items[node - 1] };
    memcpy(whole.to_model, &asset->builder.worlds.items[node - 1], sizeof whole.to_model);
    give(out, &whole, sizeof whole);
    return true;
}

const kiln_morph *kiln_asset_get_morph(const kiln_asset *asset, uint32_t morph)
{
    return morph - 1 < asset->info.morphs ? &asset->builder.morphs.items[morph - 1] : NULL;
}

const kiln_clip *kiln_asset_get_clip(const kiln_asset *asset, uint32_t clip)
{
    return clip - 1 < asset->info.clips ? &asset->builder.clips.items[clip - 1] : NULL;
}

const char *kiln_asset_get_image_path(const kiln_asset *asset, uint32_t index)
{
    kiln_array_for_each(const kiln_builder_image, image, &asset->builder.images)
        if (image->path && index-- == 0)
            return image->path;
    return NULL;
}

float kiln_asset_get_reach(const kiln_asset *asset, const float direction[3])
{
    return kiln_posed_geometry_extent(&asset->posed, kiln_vec3_load(direction, 0));
}
