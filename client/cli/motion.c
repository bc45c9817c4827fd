/* motion.c: the half of scene.h that moves: poses, sequences, and the room that they take. */
#include "scene.h"

#include <cglm/cglm.h>
#include <stdlib.h>
#include <string.h>

static bool has_geometry(const cli_scene_file *file)
{
    return kiln_asset_get_info(file->asset)->vertices > 0;
}

/* ---- Clips ---- */

/* By its name, by that in another letter case, or by its index. 0 if there is none. */
static uint32_t find_clip(const kiln_asset *asset, const char *wanted)
{
    const uint32_t count = kiln_asset_get_info(asset)->clips;
    if (!wanted)
        return count > 0;
    for (int exact = 1; exact >= 0; exact--)
        for (uint32_t clip = 1; clip <= count; clip++)
            if ((exact ? strcmp : strcasecmp)(kiln_asset_get_clip(asset, clip)->name, wanted) == 0)
                return clip;
    const unsigned long index = strtoul(wanted, NULL, 10);
    return *wanted && strspn(wanted, "0123456789") == strlen(wanted) && index < count ? index + 1 : 0;
}

static kiln_status refuse_clip(const cli_scene *scene, const char *wanted, kiln_error *err)
{
    cli_describe(err, "--clip is \"%.200s\", but", wanted);
    for (size_t i = 0; i < scene->count; i++) {
        const kiln_asset *asset = scene->files[i].asset;
        cli_describe(err, "%s%s %s has %s", err->message, i ? ", and" : "", scene->files[i].path,
                     kiln_asset_get_clip(asset, 1) ? "only" : "no clips");
        const kiln_clip *clip;
        for (uint32_t index = 0; (clip = kiln_asset_get_clip(asset, index + 1)); index++)
            cli_describe(err, *clip->name ? "%s%s %u (%s)" : "%s%s %u%s", err->message, index ? "," : "",
                         index, clip->name);
    }
    return err->code = KILN_ERR_INVALID;
}

kiln_status cli_scene_pose(cli_scene *scene, const char *clip, double time_s, kiln_error *err)
{
    scene->time_s = clip && isnan(time_s) ? 0 : time_s;
    bool is_found = !clip;
    for (cli_scene_file *file = scene->files; file < scene->files + scene->count; file++) {
        const bool was_posed = file->pose.clip;
        file->pose = (kiln_pose){ .clip = isnan(scene->time_s) ? 0 : find_clip(file->asset, clip) };
        if (was_posed && !file->pose.clip)
            CLI_TRY(kiln_asset_set_pose(file->asset, NULL, err));
        is_found = is_found || file->pose.clip;
    }
    return is_found ? cli_scene_hold_motion(scene, 0, 1, err) : refuse_clip(scene, clip, err);
}

/* ---- Sequences ---- */

kiln_status cli_scene_seek(const cli_scene *scene, size_t frame, double *time_s, kiln_error *err)
{
    *time_s = scene->time_s + frame / scene->motion.fps;
    for (cli_scene_file *file = scene->files; file < scene->files + scene->count; file++)
        if (file->pose.clip) {
            file->pose.time_s = (float)*time_s;
            CLI_TRY(kiln_asset_set_pose(file->asset, &file->pose, err));
        }
    return KILN_OK;
}

static void grow_bounds(cli_scene *scene, const kiln_asset_info *info)
{
    for (int axis = 0; axis < 3; axis++) {
        scene->min[axis] = scene->drawn ? fminf(scene->min[axis], info->min[axis]) : info->min[axis];
        scene->max[axis] = scene->drawn ? fmaxf(scene->max[axis], info->max[axis]) : info->max[axis];
    }
    scene->drawn = true;
}

kiln_status cli_scene_hold_motion(cli_scene *scene, size_t frames, double fps, kiln_error *err)
{
    scene->motion = (cli_motion){ .frames = frames, .fps = fps };
    scene->drawn = false;
    for (size_t frame = 0; frame == 0 || frame < frames; frame++) {
        CLI_TRY(cli_scene_seek(scene, frame, &(double){ 0 }, err));
        for (size_t i = 0; i < scene->count; i++)
            if (has_geometry(&scene->files[i]))
                grow_bounds(scene, kiln_asset_get_info(scene->files[i].asset));
    }
    return KILN_OK;
}

static void turn(const cli_motion *motion, size_t frame, float vector[3])
{
    if (frame > 0 && glm_vec3_norm2((float *)motion->axis) > 0)
        glm_vec3_rotate(vector, (float)(2 * M_PI * frame / motion->frames), (float *)motion->axis);
}

void cli_scene_orbit(const cli_scene *scene, size_t frame, float camera[16])
{
    vec3 arm, turned;
    glm_vec3_sub(camera + 12, (float *)scene->motion.pivot, arm);
    glm_vec3_copy(arm, turned);
    turn(&scene->motion, frame, turned);
    for (size_t i = 0; i < 3; i++) {
        turn(&scene->motion, frame, camera + 4 * i);
        camera[12 + i] += turned[i] - arm[i];
    }
}

/* To a camera that orbits, it is the scene that turns about the pivot. */
static float reach_in_frame(const cli_scene *scene, size_t frame, const float direction[3])
{
    vec3 turned = { direction[0], direction[1], direction[2] }, change;
    turn(&scene->motion, frame, turned);
    glm_vec3_sub((float *)direction, turned, change);
    float reach = -INFINITY;
    for (size_t i = 0; i < scene->count; i++)
        if (has_geometry(&scene->files[i]))
            reach = fmaxf(reach, kiln_asset_get_reach(scene->files[i].asset, turned));
    return reach + glm_vec3_dot(change, (float *)scene->motion.pivot);
}

float cli_scene_reach(const cli_scene *scene, const float direction[3])
{
    if (!scene->drawn)
        return 0;
    float reach = scene->motion.frames ? -INFINITY : reach_in_frame(scene, 0, direction);
    for (size_t frame = 0; frame < scene->motion.frames; frame++) {
        /* cli_scene_hold_motion has been through every frame, and reported any failure. */
        cli_scene_seek(scene, frame, &(double){ 0 }, &(kiln_error){ 0 });
        reach = fmaxf(reach, reach_in_frame(scene, frame, direction));
    }
    return reach;
}
