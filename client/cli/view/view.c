/* view.c: `kiln view`, the viewer on model files. */
#include "files.h"
#include "hud.h"

#include <stdio.h>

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
    { "C", "The file's next camera or spawn point" },
    { "B", "Show or hide the environment" },
    { "Drop a file", "A model, or a panorama to light it" },
    { 0 },
};

#define STEP_S (1 / 30.0)

static uint32_t count_clips(const file_viewer *f)
{
    uint32_t count = 0;
    while (view_files_clip(f, count + 1))
        count++;
    return count;
}

static kiln_status go_home(viewer *v, kiln_error *err)
{
    file_viewer *f = (file_viewer *)v;
    return view_files_aim(f, &f->setup.camera, err);
}

static kiln_status go_to_next_camera(file_viewer *f, kiln_error *err)
{
    const uint32_t count = kiln_scene_get_info(f->scene)->cameras;
    if (!count) {
        viewer_notify(&f->base, "There are no cameras");
        return KILN_OK;
    }
    char index[16];
    cli_camera camera = CLI_CAMERA_UNSET;
    snprintf(index, sizeof index, "%u", f->next_camera++ % count);
    camera.from_file = index;
    viewer_notify(&f->base, "--file-camera %s", index);
    return view_files_aim(f, &camera, err);
}

static kiln_status press(file_viewer *f, uint32_t key, kiln_error *err)
{
    kiln_view *view = &f->base.view;
    const uint32_t choices = count_clips(f) + 1;
    switch (key) {
    case KILN_KEY_SPACE: f->base.is_playing = !f->base.is_playing; return KILN_OK;
    case KILN_KEY_LEFT_BRACKET:
    case KILN_KEY_RIGHT_BRACKET:
        return view_files_play(f, (f->clip + (key == KILN_KEY_LEFT_BRACKET ? choices - 1 : 1)) % choices,
                               err);
    case KILN_KEY_COMMA:
    case KILN_KEY_PERIOD:
        f->base.is_playing = false;
        f->base.is_stale = true;
        return view_files_seek(f, f->setup.time_s + (key == KILN_KEY_COMMA ? -STEP_S : STEP_S), err);
    case KILN_KEY_C: return go_to_next_camera(f, err);
    case KILN_KEY_B:
        view->background = view->background != KILN_BACKGROUND_ENVIRONMENT && view->environment.id
                               ? KILN_BACKGROUND_ENVIRONMENT
                               : KILN_BACKGROUND_COLOR;
        return KILN_OK;
    default: return KILN_OK;
    }
}

static kiln_status handle_event(viewer *v, kiln_event *event, kiln_error *err)
{
    file_viewer *f = (file_viewer *)v;
    const bool steps = event->key == KILN_KEY_COMMA || event->key == KILN_KEY_PERIOD;
    if (event->type == KILN_EVENT_RESIZE)
        view_files_fit(f, (uint32_t[]){ event->width, event->height });
    if (event->type == KILN_EVENT_DROP)
        return view_files_drop(f, event->text, err);
    if (event->type == KILN_EVENT_PRESS || (event->type == KILN_EVENT_REPEAT && steps))
        return press(f, event->key, err);
    return KILN_OK;
}

static kiln_status tick(viewer *v, double dt_s, kiln_error *err)
{
    file_viewer *f = (file_viewer *)v;
    KILN_TRY(view_files_update(f, err));
    return f->base.is_playing ? view_files_seek(f, f->setup.time_s + dt_s, err) : KILN_OK;
}

static void add(viewer *v)
{
    const file_viewer *f = (file_viewer *)v;
    kiln_frame_add_scene(v->client, f->scene, &v->view, 0);

    const unsigned long long triangles = kiln_scene_get_info(f->scene)->triangles;
    const kiln_clip *clip = view_files_clip(f, f->clip);
    char playing[160] = "", caption[400];
    if (clip)
        snprintf(playing, sizeof playing, "\n%u of %u: %.60s · %.2f of %.2f s%s", f->clip, count_clips(f),
                 *clip->name ? clip->name : "unnamed", f->setup.time_s, clip->duration_s,
                 f->base.is_playing ? "" : " · paused");
    snprintf(caption, sizeof caption, "%.100s%s · %llu triangles%s", view_files_name(f),
             f->paths.count > 1 ? " and more" : "", triangles, playing);
    view_hud_caption(v, caption);
}

static const view_subject subject = { hints, handle_event, tick, go_home, NULL, add };

static kiln_status show(cli_run *run, file_viewer *f, kiln_error *err)
{
    viewer *v = &f->base;
    const cli_flag flags[] = { CLI_SETUP_FLAGS(&f->setup),
                               CLI_QUALITY_FLAG(&f->setup.settings, "best at rest"),
                               CLI_SET_FLAG(&f->setup.settings),
                               { 0 } };
    KILN_TRY(cli_parse(run, &usage, flags, err));
    if (!run->word_count)
        return cli_refuse(err, "view needs a model file; see `kiln view --help`");
    KILN_TRY(cli_setup_check(&f->setup, err));
    KILN_TRY(cli_connect(run, KILN_CONNECT_NO_WAIT | KILN_CONNECT_RECOVER, NULL, &v->client, err));
    KILN_TRY(view_files_open(f, run->words, run->word_count, err));
    return viewer_run(v, err);
}

int cli_view(cli_run *run)
{
    file_viewer f = { .base.subject = &subject, .setup = CLI_SETUP_DEFAULTS };
    kiln_error err;
    const kiln_status status = show(run, &f, &err);
    view_files_finish(&f);
    viewer_finish(&f.base);
    return cli_report(status, &err);
}
