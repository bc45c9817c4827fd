/* scene.c: a scene's assets, and the sum of them. */
#include "scene.h"

#include <stdlib.h>

#define BACKGROUND_GREY 0.25F

kiln_status kiln_scene_create(kiln_scene **out, kiln_error *err)
{
    *out = calloc(1, sizeof **out);
    if (!*out)
        return kiln_fail_memory(err);
    (*out)->start_s = (*out)->info.time_s = KILN_NO_TIME;
    (*out)->fps = 1;
    (*out)->morphs = json_object();
    glm_vec3_fill((*out)->info.background_color, BACKGROUND_GREY);
    return KILN_OK;
}

void kiln_scene_destroy(kiln_scene *scene)
{
    if (!scene)
        return;
    kiln_array_for_each(kiln_scene_member, member, &scene->members) {
        kiln_asset_destroy(member->is_own ? member->asset : NULL);
        kiln_array_finish(&member->weights);
    }
    json_decref(scene->morphs);
    kiln_array_finish(&scene->members);
    free(scene);
}

bool kiln_scene_measure(kiln_scene *scene, bool grow)
{
    kiln_scene_info *info = &scene->info;
    kiln_array_for_each(kiln_scene_member, member, &scene->members) {
        kiln_asset_info *its = &member->asset->info;
        if (!kiln_asset_shows_anything(member->asset))
            continue;
        vec3 min, max;
        glm_vec3_add(its->min, member->offset, min);
        glm_vec3_add(its->max, member->offset, max);
        glm_vec3_minv(grow ? info->min : min, min, info->min);
        glm_vec3_maxv(grow ? info->max : max, max, info->max);
        grow = true;
    }
    return grow;
}

double kiln_scene_extent(const kiln_scene *scene)
{
    const float *min = scene->info.min, *max = scene->info.max;
    const double diagonal =
        hypot(hypot((double)max[0] - min[0], (double)max[1] - min[1]), (double)max[2] - min[2]);
    return diagonal > 0 ? diagonal : 1;
}

static kiln_status add(kiln_scene *scene, kiln_scene_member member, kiln_error *err)
{
    kiln_asset_info *its = &member.asset->info;
    kiln_scene_info *info = &scene->info;
    if (!info->assets)
        glm_vec3_copy(its->origin, info->origin);
    glm_vec3_sub(its->origin, info->origin, member.offset);
    if (!kiln_array_append(&scene->members, &member, 1))
        return kiln_fail_memory(err);
    info->assets++;
    info->vertices += its->vertices;
    info->triangles += its->triangles;
    info->lights += its->lights;
    info->cameras += its->cameras;
    if (its->is_world) {
        if (!scene->spawn && glm_vec3_eq(member.offset, 0))
            scene->spawn = kiln_asset_get_camera(member.asset, 0);
        info->is_world = 1;
        info->has_spawn = scene->spawn != NULL;
        info->tone_operator = "linear";
    }
    kiln_scene_list_morphs(scene, &member.asset->builder);
    kiln_scene_measure(scene, false);
    return KILN_OK;
}

kiln_status kiln_scene_add(kiln_scene *scene, kiln_asset *asset, kiln_error *err)
{
    return add(scene, (kiln_scene_member){ .asset = asset, .may_be_posed = asset->info.clips }, err);
}

kiln_status kiln_scene_read(kiln_scene *scene, const kiln_asset_desc *desc, kiln_error *err)
{
    kiln_asset *asset;
    KILN_TRY(kiln_asset_read(desc, &asset, err));
    const kiln_status status = add(scene, (kiln_scene_member){ .asset = asset, .is_own = true }, err);
    kiln_asset_destroy(status ? asset : NULL);
    return status;
}

const kiln_scene_info *kiln_scene_get_info(const kiln_scene *scene)
{
    return &scene->info;
}

kiln_asset *kiln_scene_get_asset(const kiln_scene *scene, uint32_t index)
{
    return index < scene->info.assets ? scene->members.items[index].asset : NULL;
}
