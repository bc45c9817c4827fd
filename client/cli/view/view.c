/* view.c: `kiln view`, the viewer on model files. */
#include "hud.h"
#include "watch.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const cli_usage usage = {
    "FILE... [FLAG]...",
    "Shows model files in a window, and reads them again whenever they change. Drag to orbit,\n"
    "drop another file on it, or press H for the keys.\n",
    "  kiln view helmet.glb\n"
    "  kiln view fox.glb --clip Run --env sunset.hdr --background env\n",
};

static const view_hint hints[] = {
    { "Click", "Orbit and zoom about that point" },
    { "Space", "Play or pause" },
    { "[  ]", "Previous or next clip" },
    { ",  .", "A step back or on" },
    { "B", "Show or hide the environment" },
    { "Drop a file", "A model, or a panorama to light it" },
    { 0 },
};

#define STEP_S (1 / 30.0)
#define LOOK_EVERY_S 0.15 /* a change must last this long before it is read */

typedef struct {
    char *items[CLI_MAX_LIST];
    size_t count;
} path_list;

typedef struct {
    viewer base;
    cli_setup setup;
    cli_scene scene;
    path_list paths, dropped;
    uint32_t clip; /* from 1; 0 is at rest */
    bool is_playing;
    uint64_t files_stamp, images_stamp; /* of what is shown, or was refused */
    uint64_t seen_stamp;
    double looked_s;
} file_viewer;

static kiln_status add_path(path_list *list, const char *path, kiln_error *err)
{
    if (list->count == CLI_LENGTH(list->items))
        return cli_fail(err, KILN_ERR_LIMIT, "the limit is %zu files", list->count);
    return (list->items[list->count++] = strdup(path)) ? KILN_OK : cli_fail_memory(err);
}

static void clear_paths(path_list *list)
{
    while (list->count)
        free(list->items[--list->count]);
}

static const char *base_name(const char *path)
{
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

/* ---- Clips ---- */

/* Files play the clips that have the same number. This is the first of them. */
static const kiln_clip *get_clip(const cli_scene *scene, uint32_t clip)
{
    for (size_t i = 0; i < scene->count; i++)
        if (kiln_asset_get_clip(scene->files[i].asset, clip))
            return kiln_asset_get_clip(scene->files[i].asset, clip);
    return NULL;
}

static uint32_t count_clips(const cli_scene *scene)
{
    uint32_t count = 0;
    while (get_clip(scene, count + 1))
        count++;
    return count;
}

/* Every clip goes round, even one that a game would play once. */
static kiln_status seek(file_viewer *f, double time_s, kiln_error *err)
{
    const kiln_clip *clip = get_clip(&f->scene, f->clip);
    const double duration_s = clip ? clip->duration_s : 0;
    f->setup.time_s = duration_s > 0 ? time_s - floor(time_s / duration_s) * duration_s : 0;
    for (cli_scene_file *file = f->scene.files; file < f->scene.files + f->scene.count; file++) {
        const kiln_asset_info *info = kiln_asset_get_info(file->asset);
        file->pose =
            (kiln_pose){ .clip = f->clip <= info->clips ? f->clip : 0, .time_s = (float)f->setup.time_s };
        if (info->lights && info->clips) /* the daemon poses all but these */
            CLI_TRY(kiln_asset_set_pose(file->asset, &file->pose, err));
    }
    return KILN_OK;
}

/* ---- Loading ---- */

static kiln_status go_home(viewer *v, kiln_error *err)
{
    file_viewer *f = (file_viewer *)v;
    const cli_camera *camera = &f->setup.camera;
    CLI_TRY(cli_camera_aim(camera, &f->scene, v->size, &v->view, err));
    vec3 pivot;
    glm_vec3_center(f->scene.min, f->scene.max, pivot);
    /* The planes that fit this view would cut into the next. */
    v->view.far_m = 0;
    v->view.near_m = v->view.projection == KILN_PROJECTION_ORTHOGRAPHIC
                         ? 0
                         : fminf(glm_vec3_distance(f->scene.min, f->scene.max) * 1e-4F, 1e-3F);
    view_rig_start(&v->rig, &v->view, isnan(*camera->target) ? pivot : camera->target,
                   isnan(*camera->up) ? NULL : camera->up);
    return KILN_OK;
}

static void discard(kiln_client *client, cli_scene *scene)
{
    for (size_t i = 0; i < scene->count; i++)
        if (scene->files[i].model.id)
            kiln_model_destroy(client, scene->files[i].model, NULL);
    cli_scene_finish(scene);
}

/* What is shown stays unless all of the new files are good. */
static kiln_status load(file_viewer *f, const path_list *list, const cli_reading *reading, kiln_error *err)
{
    const char *const *paths = (const char *const *)list->items;
    cli_scene next;
    kiln_status status = cli_scene_init(&next, paths, list->count, cli_reading_desc(reading), err);
    if (!status && f->scene.drawn && !next.drawn)
        status = cli_fail(err, KILN_ERR_FILE, "%s has nothing to draw", paths[0]);
    const uint64_t images_stamp = view_stamp_images(&next);
    if (!status)
        status = cli_scene_upload(&next, f->base.client, err);
    if (!status)
        status = kiln_sync(f->base.client, err);
    discard(f->base.client, status ? &next : &f->scene);
    CLI_TRY(status);
    f->scene = next;
    f->images_stamp = images_stamp;
    return KILN_OK;
}

static uint64_t stamp_files(const file_viewer *f)
{
    return view_stamp_files((const char *const *)f->paths.items, f->paths.count, &f->setup.reading);
}

/* For files that were not shown before. */
static kiln_status introduce(file_viewer *f, kiln_error *err)
{
    CLI_TRY(cli_scene_pose(&f->scene, f->setup.clip, isnan(f->setup.time_s) ? 0 : f->setup.time_s, err));
    f->clip = 0;
    for (size_t i = 0; !f->clip && i < f->scene.count; i++)
        f->clip = f->scene.files[i].pose.clip;
    f->is_playing = f->clip && isnan(f->setup.time_s);
    CLI_TRY(go_home(&f->base, err));
    CLI_TRY(seek(f, f->scene.time_s, err));
    return viewer_set_title(&f->base, base_name(f->paths.items[0]), err);
}

/* A bad file is the user's to mend, and the viewer carries on. */
static kiln_status tolerate(viewer *v, kiln_status status, const kiln_error *err)
{
    if (cli_exit_code(status) != CLI_EXIT_INPUT)
        return status;
    viewer_complain(v, err);
    return KILN_OK;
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
    f->setup.clip = NULL;
    f->setup.time_s = KILN_NO_TIME;
    f->base.view.projection = KILN_PROJECTION_PERSPECTIVE;
    f->files_stamp = stamp_files(f);
    viewer_notify(&f->base, "Opened %s", base_name(f->paths.items[0]));
    return introduce(f, err);
}

static kiln_status drop(file_viewer *f, const char *path, kiln_error *err)
{
    viewer *v = &f->base;
    if (kiln_asset_path_is_model(path))
        return add_path(&f->dropped, path, err);
    kiln_environment environment;
    CLI_TRY(kiln_environment_load(v->client, path, &environment, err));
    if (v->view.environment.id)
        CLI_TRY(kiln_environment_destroy(v->client, v->view.environment, err));
    v->view.environment = environment;
    v->view.background = KILN_BACKGROUND_ENVIRONMENT;
    viewer_notify(v, "Lit by %s", base_name(path));
    return KILN_OK;
}

/* Waits for the writer to pause, and then tries each state of the files once. */
static kiln_status reload_if_changed(file_viewer *f, kiln_error *err)
{
    const uint64_t files = stamp_files(f), images = view_stamp_images(&f->scene);
    const bool is_steady = f->seen_stamp == files + images;
    f->seen_stamp = files + images;
    f->looked_s = f->base.now_s;
    if (!is_steady || (files == f->files_stamp && images == f->images_stamp))
        return KILN_OK;
    f->files_stamp = files;
    f->images_stamp = images;
    CLI_TRY(cli_blame(load(f, &f->paths, &f->setup.reading, err), "keeping the last good version", err));
    viewer_notify(&f->base, "Reloaded");
    f->clip = get_clip(&f->scene, f->clip) ? f->clip : 0;
    return seek(f, f->setup.time_s, err);
}

/* ---- The viewer's subject ---- */

static kiln_status press(file_viewer *f, uint32_t key, kiln_error *err)
{
    kiln_view *view = &f->base.view;
    const uint32_t choices = count_clips(&f->scene) + 1;
    switch (key) {
    case KILN_KEY_SPACE: f->is_playing = !f->is_playing; return KILN_OK;
    case KILN_KEY_LEFT_BRACKET:
    case KILN_KEY_RIGHT_BRACKET:
        f->clip = (f->clip + (key == KILN_KEY_LEFT_BRACKET ? choices - 1 : 1)) % choices;
        return seek(f, 0, err);
    case KILN_KEY_COMMA:
    case KILN_KEY_PERIOD:
        f->is_playing = false;
        f->base.is_stale = true;
        return seek(f, f->setup.time_s + (key == KILN_KEY_COMMA ? -STEP_S : STEP_S), err);
    case KILN_KEY_B:
        view->background = view->background != KILN_BACKGROUND_ENVIRONMENT && view->environment.id
                               ? KILN_BACKGROUND_ENVIRONMENT
                               : KILN_BACKGROUND_COLOR;
        return KILN_OK;
    default: return KILN_OK;
    }
}

static kiln_status hear(viewer *v, kiln_event *event, kiln_error *err)
{
    file_viewer *f = (file_viewer *)v;
    const bool steps = event->key == KILN_KEY_COMMA || event->key == KILN_KEY_PERIOD;
    if (event->type == KILN_EVENT_DROP)
        return tolerate(v, drop(f, event->text, err), err);
    if (event->type == KILN_EVENT_PRESS || (event->type == KILN_EVENT_REPEAT && steps))
        return press(f, event->key, err);
    return KILN_OK;
}

static kiln_status tick(viewer *v, double dt_s, kiln_error *err)
{
    file_viewer *f = (file_viewer *)v;
    if (f->dropped.count)
        CLI_TRY(tolerate(v, open_dropped(f, err), err));
    if (v->now_s > f->looked_s + LOOK_EVERY_S)
        CLI_TRY(tolerate(v, reload_if_changed(f, err), err));
    v->is_moving |= f->is_playing;
    return f->is_playing ? seek(f, f->setup.time_s + dt_s, err) : KILN_OK;
}

static void add(viewer *v)
{
    const file_viewer *f = (file_viewer *)v;
    cli_setup_add(&f->scene, &v->view, v->client);

    unsigned long long triangles = 0;
    for (size_t i = 0; i < f->scene.count; i++)
        triangles += kiln_asset_get_info(f->scene.files[i].asset)->triangles;
    const kiln_clip *clip = get_clip(&f->scene, f->clip);
    char playing[160] = "", caption[400];
    if (clip)
        snprintf(playing, sizeof playing, "\n%u of %u: %.60s · %.2f of %.2f s%s", f->clip,
                 count_clips(&f->scene), *clip->name ? clip->name : "unnamed", f->setup.time_s,
                 clip->duration_s, f->is_playing ? "" : " · paused");
    snprintf(caption, sizeof caption, "%.100s%s · %llu triangles%s", base_name(f->paths.items[0]),
             f->paths.count > 1 ? " and more" : "", triangles, playing);
    view_hud_caption(v, caption);
}

static const view_subject subject = { hints, hear, tick, go_home, NULL, add };

static kiln_status show(cli_run *run, file_viewer *f, kiln_error *err)
{
    viewer *v = &f->base;
    const cli_flag flags[] = { CLI_SETUP_FLAGS(&f->setup), CLI_SET_FLAG(&f->setup.settings), { 0 } };
    CLI_TRY(cli_parse(run, &usage, flags, err));
    if (!run->word_count)
        return cli_refuse(err, "view needs a model file; see `kiln view --help`");
    CLI_TRY(cli_setup_check(&f->setup, err));
    for (size_t i = 0; i < run->word_count; i++)
        CLI_TRY(add_path(&f->paths, run->words[i], err));

    CLI_TRY(cli_connect(run, KILN_CONNECT_NO_WAIT, NULL, &v->client, err));
    f->files_stamp = stamp_files(f);
    CLI_TRY(load(f, &f->paths, &f->setup.reading, err));
    v->view = f->setup.view;
    CLI_TRY(cli_setup_environment(&f->setup, v->client, &v->view.environment, err));
    CLI_TRY(viewer_open(v, f->setup.size, &f->setup.settings, err));
    CLI_TRY(introduce(f, err));
    return viewer_run(v, err);
}

int cli_view(cli_run *run)
{
    file_viewer f = { .base.subject = &subject, .setup = CLI_SETUP_DEFAULTS };
    kiln_error err;
    const kiln_status status = show(run, &f, &err);
    cli_scene_finish(&f.scene);
    clear_paths(&f.paths);
    clear_paths(&f.dropped);
    viewer_finish(&f.base);
    return cli_report(status, &err);
}
