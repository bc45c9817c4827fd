/* asset.c: a kiln_asset is a form and a summary of it. */
#include "asset.h"

#include "attachments.h"
#include "lod.h"
#include "material.h"
#include "mesh.h"
#include "model/formats.h"
#include "rebase.h"
#include "upload.h"
#include "vectors.h"

#include <locale.h>
#include <stdlib.h>

static void count_contents(kiln_asset *asset)
{
    const kiln_form *form = &asset->form;
    kiln_asset_info *info = &asset->info;
    info->parts = form->parts.count;
    info->materials = form->materials.count;
    info->lights = form->lights.count;
    info->cameras = form->cameras.count;
    info->warnings = form->warnings.count;
    info->nodes = form->nodes.count;
    info->morphs = form->morphs.count - form->control_count;
    info->clips = form->clips.count;
    info->scenes = form->scenes.count;
    info->variants = form->variants.count;
    info->scene = form->scene;
    info->is_world = form->world.size != 0;
    info->images = 0;
    kiln_array_for_each(const kiln_form_image, image, &form->images)
        info->images += !image->lost;
    info->vertices = info->triangles = 0;
    kiln_array_for_each(const kiln_part, part, &form->parts) {
        const kiln_mesh_desc *mesh = &kiln_form_mesh_at(form, part->mesh.id)->desc;
        if (!kiln_part_is_finest(part))
            continue;
        info->vertices += mesh->vertex_count;
        info->triangles += mesh->primitive == KILN_PRIMITIVE_TRIANGLES ? kiln_mesh_corners(mesh) / 3 : 0;
    }
}

/* Follows the form's worlds and weights. */
static kiln_status measure(kiln_asset *asset, kiln_error *err)
{
    kiln_asset_info *info = &asset->info;
    kiln_form_follow_controls(&asset->form);
    kiln_form_follow_nodes(&asset->form);
    if (!kiln_figure_update(&asset->figure, &asset->form))
        return kiln_fail(err, KILN_ERR_MEMORY, "%s: out of memory for the posed vertices", asset->form.path);
    for (int axis = 0; axis < 3; axis++) {
        const vec3s direction = { { axis == 0, axis == 1, axis == 2 } };
        info->max[axis] = kiln_figure_reach(&asset->figure, direction);
        info->min[axis] = 0 - kiln_figure_reach(&asset->figure, glms_vec3_negate(direction));
        if (!isfinite(info->max[axis] - info->min[axis]))
            return kiln_fail(err, KILN_ERR_FILE, "%s: the model's size is not finite", asset->form.path);
    }
    return KILN_OK;
}

static kiln_status rebase(kiln_asset *asset)
{
    kiln_asset_info *info = &asset->info;
    kiln_vec3_store(
        info->origin, 0,
        kiln_form_rebase(&asset->form, kiln_vec3_load(info->min, 0), kiln_vec3_load(info->max, 0)));
    if (kiln_all_zero(info->origin, 3))
        return KILN_OK;
    kiln_posing_finish(&asset->posing); /* its rig is a copy of the old nodes */
    asset->posing = (kiln_posing){ 0 };
    return kiln_asset_set_pose(asset, NULL, &asset->form.error);
}

static bool has_hidden_nodes(const kiln_form *form)
{
    kiln_array_for_each(const kiln_node, node, &form->nodes)
        if (node->flags & KILN_NODE_HIDDEN)
            return true;
    return false;
}

static kiln_status fill(kiln_asset *asset, const kiln_asset_desc *desc)
{
    kiln_form *form = &asset->form;
    KILN_TRY(kiln_form_read(form, desc));
    KILN_TRY(has_hidden_nodes(form) ? kiln_asset_set_pose(asset, NULL, &form->error)
                                    : measure(asset, &form->error));
    if (desc->flags & KILN_ASSET_REBASE)
        KILN_TRY(rebase(asset));
    if (desc->flags & KILN_ASSET_NO_OCCLUSION)
        kiln_form_drop_occlusion(form);
    if (desc->flags & KILN_ASSET_MAKE_LODS)
        kiln_levels_make(form, &asset->posing, glm_vec3_distance(asset->info.min, asset->info.max));
    if (!kiln_form_ok(form))
        kiln_error_prefix(&form->error, "%s: ", form->path);
    return form->error.code;
}

kiln_status kiln_asset_read(const kiln_asset_desc *desc, kiln_asset **out, kiln_error *err)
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
    kiln_asset *asset = calloc(1, sizeof *asset);
    if (!asset)
        return kiln_fail_memory(err);
    kiln_form_init(&asset->form, known.path);
    /* The host program's locale would change how the readers take numbers and letter case. */
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0), host = uselocale(plain);
    const kiln_status status = fill(asset, &known);
    uselocale(host);
    freelocale(plain);
    if (status != KILN_OK) {
        const kiln_error error = asset->form.error;
        kiln_asset_destroy(asset);
        return kiln_fail(err, error.code, "%s", error.message);
    }
    count_contents(asset);
    *out = asset;
    return KILN_OK;
}

kiln_status kiln_asset_upload(kiln_client *client, kiln_asset *asset, kiln_model *out, kiln_error *err)
{
    *out = (kiln_model){ 0 };
    const kiln_status status = kiln_form_upload(client, &asset->form, out, err);
    if (status == KILN_ERR_INVALID || status == KILN_ERR_LIMIT)
        kiln_error_prefix(err, "%s: ", asset->form.path);
    count_contents(asset);
    return status;
}

kiln_status kiln_asset_pose(kiln_asset *asset, const kiln_pose *pose, const kiln_weight *weights,
                            size_t count, kiln_error *err)
{
    const kiln_status status = kiln_posing_apply(&asset->posing, &asset->form, pose, err);
    if (status) {
        kiln_error_prefix(err, "%s: ", asset->form.path);
        return status;
    }
    for (size_t i = 0; i < count; i++)
        asset->form.weights.items[weights[i].morph - 1] = weights[i].weight;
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
    kiln_figure_finish(&asset->figure);
    kiln_form_finish(&asset->form);
    free(asset);
}

const kiln_asset_info *kiln_asset_get_info(const kiln_asset *asset)
{
    return &asset->info;
}

const kiln_light *kiln_asset_get_light(const kiln_asset *asset, uint32_t index)
{
    return index < asset->info.lights ? &asset->form.lights.items[index].light : NULL;
}

const kiln_asset_camera *kiln_asset_get_camera(const kiln_asset *asset, uint32_t index)
{
    return index < asset->info.cameras ? &asset->form.cameras.items[index].camera : NULL;
}

const char *kiln_asset_get_warning(const kiln_asset *asset, uint32_t index)
{
    return index < asset->info.warnings ? asset->form.warnings.items[index] : NULL;
}

const char *kiln_asset_get_scene(const kiln_asset *asset, uint32_t index)
{
    return index < asset->info.scenes ? asset->form.scenes.items[index] : NULL;
}

const char *kiln_asset_get_variant(const kiln_asset *asset, uint32_t index)
{
    return index < asset->info.variants ? asset->form.variants.items[index] : NULL;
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
    const kiln_part *part = &asset->form.parts.items[index];
    const kiln_mesh_desc *mesh = &kiln_form_mesh_at(&asset->form, part->mesh.id)->desc;
    const kiln_asset_part whole = { .name = mesh->label,
                                    .material =
                                        kiln_form_material_at(&asset->form, part->material.id)->desc.label,
                                    .primitive = mesh->primitive,
                                    .vertices = mesh->vertex_count,
                                    .primitives =
                                        kiln_mesh_corners(mesh) / kiln_primitive_corners(mesh->primitive),
                                    .influences = part->first_bone ? most_influences(mesh) : 0,
                                    .morphs = part->first_morph ? mesh->morph_count : 0,
                                    .node = part->node,
                                    .min_px = part->min_px,
                                    .max_px = part->max_px };
    give(out, &whole, sizeof whole);
    return true;
}

bool kiln_asset_get_node(const kiln_asset *asset, uint32_t node, kiln_asset_node *out)
{
    if (node - 1 >= asset->info.nodes)
        return false;
    const kiln_node *found = &asset->form.nodes.items[node - 1];
    kiln_asset_node whole = { .name = found->name,
                              .parent = found->parent,
                              .roles = asset->form.roles.items[node - 1] };
    memcpy(whole.to_model, &asset->form.worlds.items[node - 1], sizeof whole.to_model);
    give(out, &whole, sizeof whole);
    return true;
}

const kiln_morph *kiln_asset_get_morph(const kiln_asset *asset, uint32_t morph)
{
    return morph - 1 < asset->info.morphs ? &asset->form.morphs.items[morph - 1] : NULL;
}

const kiln_clip *kiln_asset_get_clip(const kiln_asset *asset, uint32_t clip)
{
    return clip - 1 < asset->info.clips ? &asset->form.clips.items[clip - 1] : NULL;
}

const char *kiln_asset_get_image_path(const kiln_asset *asset, uint32_t index)
{
    kiln_array_for_each(const kiln_form_image, image, &asset->form.images)
        if (image->path && index-- == 0)
            return image->path;
    return NULL;
}

float kiln_asset_get_reach(const kiln_asset *asset, const float direction[3])
{
    return kiln_figure_reach(&asset->figure, kiln_vec3_load(direction, 0));
}
