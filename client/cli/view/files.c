#include "files.h"
#include "sphere.h"
#include "watch.h"

#include <stdlib.h>
#include <string.h>

#define LOOK_EVERY_S 0.15 /* a change must last this long before it is read */
#define WORLD_SPEED 320   /* a run, in the units of the Quake games */

static kiln_status add_path(path_list *list, const char *path, kiln_error *err)
{
    if (list->count == KILN_LENGTH(list->items))
        return cli_fail(err, KILN_ERR_LIMIT, "the limit is %zu files", list->count);
    return (list->items[list->count++] = strdup(path)) ? KILN_OK : kiln_fail_memory(err);
}

static void clear_paths(path_list *list)
{
    while (list->count)
        free(list->items[--list->count]);
}

const char *view_files_name(const file_viewer *f)
{
    return basename(f->paths.items[0]);
}

/* ---- Clips ---- */

/* Files play the clips that have the same number. This is the first of them. */
const kiln_clip *view_files_clip(const file_viewer *f, uint32_t clip)
{
    const kiln_asset *asset;
    for (uint32_t i = 0; (asset = kiln_scene_get_asset(f->scene, i)); i++)
        if (kiln_asset_get_clip(asset, clip))
            return kiln_asset_get_clip(asset, clip);
    return NULL;
}

/* Every clip goes round, even one that a game would play once. */
kiln_status view_files_seek(file_viewer *f, double time_s, kiln_error *err)
{
    const kiln_clip *clip = view_files_clip(f, f->clip);
    const double duration_s = clip ? clip->duration_s : 0;
    f->setup.time_s = duration_s > 0 ? time_s - floor(time_s / duration_s) * duration_s : 0;
    return kiln_scene_set_pose(f->scene, &(kiln_pose){ f->clip, .time_s = (float)f->setup.time_s }, err);
}

/* Under the whole of the clip that is playing. */
static kiln_status place_ground(file_viewer *f, kiln_error *err)
{
    const kiln_motion motion = { sizeof motion, f->clip, .time_s = f->clip ? 0 : KILN_NO_TIME,
                                 .morph = f->setup.morph };
    if (f->setup.has_ground) {
        KILN_TRY(kiln_scene_set_motion(f->scene, &motion, err));
        kiln_scene_get_ground(f->scene, f->base.view.environment_up, f->base.view.ground);
    }
    return KILN_OK;
}

/* ---- The camera ---- */

/* A still is framed by its outline, which holds only from that side and in that pose. */
static kiln_status frame_clip(file_viewer *f, kiln_error *err)
{
    viewer *v = &f->base;
    view_sphere sphere;
    KILN_TRY(view_sphere_measure(f->scene, f->clip, f->setup.morph, &sphere, err));
    view_sphere_frame(&sphere, v->size, &v->view);
    view_controller_start(&v->controller, &v->view, sphere.centre, v->controller.up);
    v->controller.is_framed = true;
    f->radius = sphere.radius;
    return view_files_seek(f, f->setup.time_s, err);
}

void view_files_fit(file_viewer *f, const uint32_t size[2])
{
    view_sphere sphere = { .radius = f->radius };
    glm_vec3_copy(f->base.controller.pivot, sphere.centre);
    if (f->base.controller.is_framed)
        view_sphere_frame(&sphere, size, &f->base.view);
}

kiln_status view_files_play(file_viewer *f, uint32_t clip, kiln_error *err)
{
    f->clip = clip;
    KILN_TRY(place_ground(f, err));
    KILN_TRY(view_files_seek(f, 0, err));
    return f->base.controller.is_framed ? frame_clip(f, err) : KILN_OK;
}

kiln_status view_files_aim(file_viewer *f, const cli_camera *camera, kiln_error *err)
{
    viewer *v = &f->base;
    kiln_scene_info info = *kiln_scene_get_info(f->scene);
    kiln_scene_camera aimed;
    KILN_TRY(cli_camera_aim(camera, f->scene, v->size, v->view.ground, &aimed, err));
    kiln_view_set_camera(&v->view, &aimed);
    vec3 pivot;
    glm_vec3_center(info.min, info.max, pivot);
    v->controller.flies = info.has_spawn && v->view.projection != KILN_PROJECTION_ORTHOGRAPHIC;
    for (int i = 0; v->controller.flies && i < 3; i++)
        pivot[i] = v->view.camera[12 + i] - WORLD_SPEED * v->view.camera[8 + i];
    /* The planes that fit this view would cut into the next. */
    v->view.far_m = 0;
    v->view.near_m = v->view.projection == KILN_PROJECTION_ORTHOGRAPHIC
                         ? 0
                         : fminf(glm_vec3_distance(info.min, info.max) * 1e-4F, 1e-3F);
    for (int i = 0; !isnan(*camera->target) && i < 3; i++)
        pivot[i] = (float)(camera->target[i] - info.origin[i]);
    view_controller_start(&v->controller, &v->view, pivot, isnan(*camera->up) ? NULL : camera->up);
    v->controller.speed = v->controller.flies ? WORLD_SPEED : v->controller.speed;
    const bool is_placed = v->controller.flies || camera->from_file || !isnan(*camera->eye);
    return is_placed ? KILN_OK : frame_clip(f, err);
}

/* ---- Loading ---- */

static void discard(kiln_client *client, kiln_scene *scene)
{
    if (scene)
        kiln_scene_unload(client, scene);
    kiln_scene_destroy(scene);
}

/* What is shown stays unless all of the new files are good. */
static kiln_status load(file_viewer *f, const path_list *list, const cli_reading *reading, kiln_error *err)
{
    const char *const *paths = (const char *const *)list->items;
    kiln_scene *next;
    kiln_status status = cli_scene_read(paths, list->count, cli_reading_desc(reading), &next, err);
    if (!status && f->scene && kiln_scene_get_info(f->scene)->vertices &&
        !kiln_scene_get_info(next)->vertices)
        status = cli_fail(err, KILN_ERR_FILE, "%s has nothing to draw", paths[0]);
    const uint64_t images_stamp = status ? 0 : view_stamp_images(next);
    if (!status)
        status = cli_scene_upload(f->base.client, next, err);
    if (!status)
        status = kiln_sync(f->base.client, err);
    for (int i = 0; !status && f->scene && i < 3; i++) {
        const float shift = kiln_scene_get_info(f->scene)->origin[i] - kiln_scene_get_info(next)->origin[i];
        f->base.view.camera[12 + i] += shift;
        f->base.controller.pivot[i] += shift;
    }
    discard(f->base.client, status ? next : f->scene);
    KILN_TRY(status);
    f->scene = next;
    f->images_stamp = images_stamp;
    return KILN_OK;
}

static uint64_t stamp_files(const file_viewer *f)
{
    return view_stamp_files((const char *const *)f->paths.items, f->paths.count, &f->setup.reading);
}

static kiln_status set_environment(viewer *v, kiln_environment environment, kiln_error *err)
{
    const kiln_environment old = v->view.environment;
    v->view.environment = environment;
    if (!environment.id && v->view.background == KILN_BACKGROUND_ENVIRONMENT)
        v->view.background = KILN_BACKGROUND_COLOR;
    return old.id ? kiln_environment_destroy(v->client, old, err) : KILN_OK;
}

/* As `kiln render` does, which treats a map and a model differently. */
static kiln_status light(file_viewer *f, kiln_error *err)
{
    const kiln_scene_info *info = kiln_scene_get_info(f->scene);
    kiln_environment environment;
    KILN_TRY(cli_setup_environment(&f->setup, f->scene, f->base.client, &environment, err));
    KILN_TRY(set_environment(&f->base, environment, err));
    const char *tone = cli_settings_find(&f->setup.settings, "tone.operator");
    tone = tone ? tone : info->tone_operator;
    const bool was_world = f->is_lit_as_world;
    f->is_lit_as_world = info->is_world;
    return tone || was_world
               ? view_display_set(&f->base.display, "tone.operator", tone ? tone : "neutral", err)
               : KILN_OK;
}

/* For files that were not shown before. */
static kiln_status introduce(file_viewer *f, kiln_error *err)
{
    const kiln_scene_info *info = kiln_scene_get_info(f->scene);
    const bool is_timed = !isnan(f->setup.time_s);
    f->setup.time_s = is_timed ? f->setup.time_s : 0;
    KILN_TRY(cli_setup_pose(&f->setup, f->scene, 0, 0, err));
    f->clip = info->clip;
    f->base.is_playing = (f->clip || info->is_world) && !is_timed;
    KILN_TRY(view_files_aim(f, &f->setup.camera, err));
    KILN_TRY(place_ground(f, err));
    KILN_TRY(view_files_seek(f, f->setup.time_s, err));
    return viewer_set_title(&f->base, view_files_name(f), err);
}

static kiln_status open_dropped(file_viewer *f, kiln_error *err)
{
    const cli_reading reading = { .mounts =
                                      f->setup.reading.mounts }; /* the other flags were for other files */
    const kiln_status status = load(f, &f->dropped, &reading, err);
    if (status) {
        clear_paths(&f->dropped);
        return status;
    }
    clear_paths(&f->paths);
    f->paths = f->dropped;
    f->dropped.count = 0;
    f->setup.reading = reading;
    f->setup.camera = CLI_CAMERA_UNSET;
    glm_vec3_zero(f->base.view.environment_up);
    f->setup.clip = f->setup.morph = NULL;
    f->setup.time_s = KILN_NO_TIME;

    f->files_stamp = stamp_files(f);
    viewer_notify(&f->base, "Opened %s", view_files_name(f));
    KILN_TRY(introduce(f, err));
    return f->is_lit_as_world == kiln_scene_get_info(f->scene)->is_world ? KILN_OK : light(f, err);
}

static kiln_status drop(file_viewer *f, const char *path, kiln_error *err)
{
    viewer *v = &f->base;
    if (kiln_asset_path_is_model(path))
        return add_path(&f->dropped, path, err);
    kiln_environment environment;
    KILN_TRY(kiln_environment_load(v->client, path, &environment, err));
    KILN_TRY(set_environment(v, environment, err));
    v->view.background = KILN_BACKGROUND_ENVIRONMENT;
    viewer_notify(v, "Lit by %s", basename(path));
    return KILN_OK;
}

/* Waits for the writer to pause, and then tries each state of the files once. */
static kiln_status reload_if_changed(file_viewer *f, kiln_error *err)
{
    const uint64_t files = stamp_files(f), images = view_stamp_images(f->scene);
    const bool is_steady = f->seen_stamp == files + images;
    f->seen_stamp = files + images;
    f->looked_s = f->base.now_s;
    if (!is_steady || (files == f->files_stamp && images == f->images_stamp))
        return KILN_OK;
    f->files_stamp = files;
    f->images_stamp = images;
    KILN_TRY(
        cli_prefix_error(load(f, &f->paths, &f->setup.reading, err), "keeping the last good version", err));
    viewer_notify(&f->base, "Reloaded");
    f->clip = view_files_clip(f, f->clip) ? f->clip : 0;
    const kiln_motion morphed = { sizeof morphed, .time_s = KILN_NO_TIME, .morph = f->setup.morph };
    if (f->setup.morph && kiln_scene_set_motion(f->scene, &morphed, NULL))
        f->setup.morph = NULL; /* the file no longer has it */
    KILN_TRY(place_ground(f, err));
    return view_files_seek(f, f->setup.time_s, err);
}

static kiln_status tolerate(viewer *v, kiln_status status, const kiln_error *err)
{
    if (cli_exit_code(status) != CLI_EXIT_INPUT)
        return status;
    viewer_complain(v, err);
    return KILN_OK;
}

kiln_status view_files_drop(file_viewer *f, const char *path, kiln_error *err)
{
    return tolerate(&f->base, drop(f, path, err), err);
}

kiln_status view_files_update(file_viewer *f, kiln_error *err)
{
    if (f->dropped.count)
        return tolerate(&f->base, open_dropped(f, err), err);
    return f->base.now_s < f->looked_s + LOOK_EVERY_S ? KILN_OK
                                                      : tolerate(&f->base, reload_if_changed(f, err), err);
}

kiln_status view_files_open(file_viewer *f, const char *const *paths, size_t count, kiln_error *err)
{
    for (size_t i = 0; i < count; i++)
        KILN_TRY(add_path(&f->paths, paths[i], err));
    f->files_stamp = stamp_files(f);
    KILN_TRY(load(f, &f->paths, &f->setup.reading, err));
    f->base.view = f->setup.view;
    cli_view_match_scene(&f->base.view, f->scene, &f->setup.camera);
    KILN_TRY(viewer_open(&f->base, f->setup.size, &f->setup.settings, err));
    KILN_TRY(light(f, err));
    return introduce(f, err);
}

void view_files_finish(file_viewer *f)
{
    kiln_scene_destroy(f->scene);
    clear_paths(&f->paths);
    clear_paths(&f->dropped);
}
