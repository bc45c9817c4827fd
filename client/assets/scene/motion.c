/* motion.c: a scene's poses and sequences, and the room that they take. */
#include "scene.h"

#include <stdlib.h>

#define DEFAULT_FPS 30
#define POSES_PER_S 120 /* which meets key frames at 24, 30 and 60 a second */
#define FEWEST_POSES 8
#define MOST_POSES 1200
#define POSED_VERTICES 2e6 /* a large model is measured in fewer poses */

/* ---- Clips ---- */

/* By its number, its name, that in another letter case, or its index. 0 if there is none. */
static uint32_t find_clip(const kiln_asset *asset, const kiln_motion *motion)
{
    const uint32_t count = asset->info.clips;
    const char *name = motion->clip_name;
    if (motion->clip || !name)
        return motion->clip > count || !count ? 0 : KILN_MAX(motion->clip, 1);
    for (int exact = 1; exact >= 0; exact--)
        for (uint32_t clip = 1; clip <= count; clip++)
            if ((exact ? strcmp : strcasecmp)(kiln_asset_get_clip(asset, clip)->name, name) == 0)
                return clip;
    const unsigned long index = strtoul(name, NULL, 10);
    return kiln_is_index(name) && index < count ? index + 1 : 0;
}

/* Clips are listed as they were asked for: by numbers from 1, or by indices from 0. */
static kiln_status refuse_clip(const kiln_scene *scene, const kiln_motion *motion, kiln_error *err)
{
    if (motion->clip)
        kiln_error_format(err, KILN_ERR_INVALID, "there is no clip %u", motion->clip);
    else
        kiln_error_format(err, KILN_ERR_INVALID, "there is no clip \"%.200s\"", motion->clip_name);
    kiln_array_for_each(const kiln_scene_member, member, &scene->members) {
        const kiln_asset *asset = member->asset;
        kiln_error_append(err, "%s %s has %s", member == scene->members.items ? ":" : ", and",
                          asset->builder.path, asset->info.clips ? "only" : "no clips");
        const kiln_clip *clip;
        for (uint32_t index = 0; (clip = kiln_asset_get_clip(asset, index + 1)); index++)
            kiln_error_append(err, *clip->name ? "%s %u (%s)" : "%s %u%s", index ? "," : "",
                              index + (motion->clip > 0), clip->name);
    }
    return KILN_ERR_INVALID;
}

static kiln_status choose_clips(kiln_scene *scene, const kiln_motion *motion, kiln_error *err)
{
    const bool is_named = motion->clip || motion->clip_name;
    scene->start_s = isnan(motion->time_s) && (is_named || motion->frames) ? 0 : motion->time_s;
    scene->info.clip = 0;
    scene->info.duration_s = 0;
    kiln_array_for_each(kiln_scene_member, member, &scene->members) {
        member->pose = (kiln_pose){ .clip = isnan(scene->start_s) ? 0 : find_clip(member->asset, motion) };
        const kiln_clip *clip = kiln_asset_get_clip(member->asset, member->pose.clip);
        scene->info.clip = scene->info.clip ? scene->info.clip : member->pose.clip;
        scene->info.duration_s = fmax(scene->info.duration_s, clip ? clip->duration_s : 0);
    }
    const double affordable = fmin(POSED_VERTICES / ((double)scene->info.vertices + 1), MOST_POSES);
    scene->info.pose_samples =
        (uint32_t)fmax(fmin(round(scene->info.duration_s * POSES_PER_S) + 1, affordable), FEWEST_POSES);
    return is_named && !scene->info.clip ? refuse_clip(scene, motion, err) : KILN_OK;
}

/* ---- Sequences ---- */

/* Skinning on this side is for bounds. To draw, only what lights and cameras follow needs to be posed. */
static kiln_status pose_assets(kiln_scene *scene, bool for_bounds, kiln_error *err)
{
    kiln_array_for_each(kiln_scene_member, member, &scene->members) {
        const kiln_asset_info *info = &member->asset->info;
        const bool is_posed = member->pose.clip || member->weights.count;
        if (!(is_posed || member->may_be_posed) || !(for_bounds || info->lights || info->cameras))
            continue;
        member->may_be_posed = is_posed;
        KILN_TRY(
            kiln_asset_pose(member->asset, &member->pose, member->weights.items, member->weights.count, err));
    }
    return KILN_OK;
}

static kiln_status go_to_time(kiln_scene *scene, double time_s, bool for_bounds, kiln_error *err)
{
    scene->info.time_s = time_s;
    kiln_array_for_each(kiln_scene_member, member, &scene->members)
        member->pose.time_s = member->pose.clip ? (float)scene->info.time_s : 0;
    return pose_assets(scene, for_bounds, err);
}

static kiln_status go_to(kiln_scene *scene, uint32_t frame, bool for_bounds, kiln_error *err)
{
    return go_to_time(scene, scene->start_s + frame / scene->fps, for_bounds, err);
}

kiln_status kiln_scene_set_motion(kiln_scene *scene, const kiln_motion *motion, kiln_error *err)
{
    kiln_motion known;
    KILN_TRY(kiln_desc_read(&known, sizeof known, motion, "kiln_motion", err));
    if (!(known.fps >= 0) || isinf(known.time_s))
        return kiln_fail(err, KILN_ERR_INVALID,
                         "fps is %g and time_s is %g; use a rate above 0 and a finite time", known.fps,
                         known.time_s);
    KILN_TRY(choose_clips(scene, &known, err));
    KILN_TRY(kiln_scene_choose_morph(scene, known.morph, err));
    scene->frames = known.frames;
    scene->fps = known.fps ? known.fps : DEFAULT_FPS;
    bool has_bounds = false;
    for (uint32_t frame = 0; frame == 0 || frame < scene->frames; frame++) {
        KILN_TRY(go_to(scene, frame, true, err));
        has_bounds = kiln_scene_measure(scene, has_bounds);
    }
    return KILN_OK;
}

kiln_status kiln_scene_set_pose(kiln_scene *scene, const kiln_pose *pose, kiln_error *err)
{
    kiln_array_for_each(kiln_scene_member, member, &scene->members)
        member->pose =
            KILN_MAX(pose->clip, pose->next_clip) <= member->asset->info.clips ? *pose : (kiln_pose){ 0 };
    return pose_assets(scene, false, err);
}

static void turn(kiln_scene *scene, uint32_t frame, vec3 vector)
{
    if (frame > 0 && scene->frames && glm_vec3_norm2(scene->axis) > 0)
        glm_vec3_rotate(vector, (float)(2 * M_PI * frame / scene->frames), scene->axis);
}

static void orbit(kiln_scene *scene, uint32_t frame, float camera[16])
{
    vec3 arm, turned;
    glm_vec3_sub(camera + 12, scene->pivot, arm);
    glm_vec3_copy(arm, turned);
    turn(scene, frame, turned);
    for (size_t i = 0; i < 3; i++) {
        turn(scene, frame, camera + 4 * i);
        camera[12 + i] += turned[i] - arm[i];
    }
}

kiln_status kiln_scene_seek(kiln_scene *scene, uint32_t frame, kiln_scene_camera *out, kiln_error *err)
{
    KILN_TRY(go_to(scene, frame, false, err));
    *out = scene->camera;
    kiln_scene_follow_camera(scene, out);
    orbit(scene, frame, out->camera);
    return KILN_OK;
}

/* To a camera that orbits, it is the scene that turns about the pivot. */
static float reach_in_frame(kiln_scene *scene, uint32_t frame, const float direction[3])
{
    vec3 turned = { direction[0], direction[1], direction[2] }, change;
    turn(scene, frame, turned);
    glm_vec3_sub((float *)direction, turned, change);
    float reach = -INFINITY;
    kiln_array_for_each(const kiln_scene_member, member, &scene->members)
        if (kiln_asset_shows_anything(member->asset))
            reach = fmaxf(reach, kiln_asset_get_reach(member->asset, turned) +
                                     glm_vec3_dot((float *)member->offset, turned));
    return reach + glm_vec3_dot(change, scene->pivot);
}

float kiln_scene_extent_along(kiln_scene *scene, const float direction[3])
{
    float reach = scene->frames ? -INFINITY : reach_in_frame(scene, 0, direction);
    for (uint32_t frame = 0; frame < scene->frames; frame++) {
        go_to(scene, frame, true,
              NULL); /* setting the motion went through every frame, and found any failure */
        reach = fmaxf(reach, reach_in_frame(scene, frame, direction));
    }
    return reach > -INFINITY ? reach : 0;
}

/* A pose that fails shows nothing. */
static float reach_at(kiln_scene *scene, double time_s, const float direction[3])
{
    return go_to_time(scene, time_s, true, NULL) ? -INFINITY : reach_in_frame(scene, 0, direction);
}

float kiln_scene_extent_in_clips(kiln_scene *scene, const float direction[3])
{
    const double now_s = scene->info.time_s, last_s = 0.9999 * scene->info.duration_s; /* before it loops */
    float reach = -INFINITY;
    for (uint32_t i = 0; last_s > 0 && i < scene->info.pose_samples; i++)
        reach = fmaxf(reach, reach_at(scene, last_s * i / (scene->info.pose_samples - 1), direction));
    for (uint32_t frame = 0; last_s > 0 && frame < scene->frames; frame++)
        reach = fmaxf(reach, reach_at(scene, scene->start_s + frame / scene->fps, direction));
    reach =
        fmaxf(reach, last_s > 0 ? reach_at(scene, now_s, direction) : reach_in_frame(scene, 0, direction));
    return reach > -INFINITY ? reach : 0;
}
