/* asset.c: a kiln_asset is a form and a summary of it. */
#include "model/formats.h"
#include "model/mesh.h"
#include "model/reach.h"
#include "model/vectors.h"
#include "upload.h"

#include <stdlib.h>

struct kiln_asset {
    kiln_form form;
    kiln_asset_info info;
};

static void count_contents(kiln_asset *asset)
{
    const kiln_form *form = &asset->form;
    kiln_asset_info *info = &asset->info;
    info->parts = KILN_COUNT(kiln_part, &form->parts);
    info->materials = KILN_COUNT(kiln_form_material, &form->materials);
    info->lights = KILN_COUNT(kiln_light, &form->lights);
    info->cameras = KILN_COUNT(kiln_asset_camera, &form->cameras);
    info->warnings = KILN_COUNT(char *, &form->warnings);
    info->images = 0;
    KILN_EACH(const kiln_form_image, image, &form->images)
        info->images += !image->lost;
}

static kiln_status measure_geometry(kiln_asset *asset)
{
    kiln_form *form = &asset->form;
    kiln_asset_info *info = &asset->info;
    KILN_EACH(const kiln_part, part, &form->parts) {
        const kiln_mesh_desc *mesh = &KILN_AT(kiln_form_mesh, &form->meshes, part->mesh.id - 1)->desc;
        info->vertices += mesh->vertex_count;
        info->triangles += mesh->primitive == KILN_PRIMITIVE_TRIANGLES ? kiln_mesh_corners(mesh) / 3 : 0;
    }
    for (int axis = 0; axis < 3; axis++) {
        const vec3s direction = { { axis == 0, axis == 1, axis == 2 } };
        info->max[axis] = kiln_form_reach(form, direction);
        info->min[axis] = 0 - kiln_form_reach(form, glms_vec3_negate(direction));
        if (!isfinite(info->max[axis] - info->min[axis]))
            kiln_form_fail(form, KILN_ERR_FILE, "%s: the model's size is not finite", form->path);
    }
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
    kiln_asset *asset = calloc(1, sizeof *asset);
    if (!asset)
        return kiln_fail_memory(err);
    kiln_form_init(&asset->form, known.path);
    if (kiln_form_read(&asset->form, &known) != KILN_OK || measure_geometry(asset) != KILN_OK) {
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

void kiln_asset_destroy(kiln_asset *asset)
{
    if (asset)
        kiln_form_finish(&asset->form);
    free(asset);
}

const kiln_asset_info *kiln_asset_get_info(const kiln_asset *asset)
{
    return &asset->info;
}

const kiln_light *kiln_asset_get_light(const kiln_asset *asset, uint32_t index)
{
    return index < asset->info.lights ? KILN_AT(kiln_light, &asset->form.lights, index) : NULL;
}

const kiln_asset_camera *kiln_asset_get_camera(const kiln_asset *asset, uint32_t index)
{
    return index < asset->info.cameras ? KILN_AT(kiln_asset_camera, &asset->form.cameras, index) : NULL;
}

const char *kiln_asset_get_warning(const kiln_asset *asset, uint32_t index)
{
    return index < asset->info.warnings ? *KILN_AT(char *, &asset->form.warnings, index) : NULL;
}

const char *kiln_asset_get_image_path(const kiln_asset *asset, uint32_t index)
{
    KILN_EACH(const kiln_form_image, image, &asset->form.images)
        if (image->path && index-- == 0)
            return image->path;
    return NULL;
}

float kiln_asset_reach(const kiln_asset *asset, const float direction[3])
{
    return kiln_form_reach(&asset->form, kiln_vec3_load(direction, 0));
}
