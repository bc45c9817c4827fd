/* demo.c: `kiln demo`: a still of the potter's yard at dusk, or a walk through it at noon. */
#include "contact_sheet.h"
#include "sequence.h"
#include "shapes.h"
#include "textures.h"
#include "yard.h"

#include <kiln/image.h>
#include <stdio.h>
#include <string.h>

static const cli_usage usage = {
    "[-o OUT] [FLAG]...",
    "Draws a built-in scene, which needs no files: a potter's kiln at dusk.\n"
    "--walk goes from a dark room into sunlight and back, while the eye adapts. OUT is then a folder, or a\n"
    "pattern in which %d or %04d is the frame's number.\n",
    "  kiln demo -o demo.png\n"
    "  kiln demo -o demo.jpg --size 1920x1080 --set tone.operator=agx --set bloom.strength=0.5\n"
    "  kiln demo --walk -o walk/ --fps 30\n"
    "  kiln demo --walk --sheet -o walk.png\n",
};

enum { WALK_S = 12 };

/* An hour of the day, and the settings that suit it. */
typedef struct {
    demo_sky sky;
    kiln_light sun;
    uint32_t size[2];
    const char *settings[8];
} hour;

/* clang-format off */
static const hour dusk = {
    .sky = { .sun = { -0.94F, 0.3F, 0.16F }, .zenith = { 0.012F, 0.04F, 0.13F }, .horizon = { 0.3F, 0.17F, 0.17F },
             .glow = { 5, 1.5F, 0.2F }, .cloud = { 0.7F, 0.22F, 0.13F }, .ground = { 0.05F, 0.045F, 0.075F } },
    .sun = { .color = { 1, 0.6F, 0.35F }, .intensity = 3 },
    .size = { 1280, 720 },
    .settings = { "quality=good", "aa.samples=4", "tone.operator=aces", "bloom.strength=0.4" },
};
static const hour noon = {
    .sky = { .sun = { -0.5F, 0.81F, 0.3F }, .zenith = { 1.6F, 3.4F, 8 }, .horizon = { 7, 8.5F, 10 },
             .glow = { 4, 3.6F, 3 }, .cloud = { 16, 16, 16 }, .ground = { 1.5F, 2.1F, 1.9F } },
    .sun = { .color = { 1, 0.95F, 0.86F }, .intensity = 80 },
    .size = { 640, 360 },
    /* The eye is slowed, so that there is time to watch it. */
    .settings = { "aa.samples=4", "tone.operator=aces", "tone.auto_exposure=true", "tone.adapt=true", "tone.key=0.12",
                  "tone.adapt.cone_light_ms=3000", "tone.adapt.rod_light_ms=3000" },
};
/* clang-format on */

typedef struct {
    const char *out;
    bool walk, as_sheet;
    double fps;
    uint32_t size[2];
    cli_settings settings;

    const hour *time_of_day;
    size_t frames;
    cli_paths paths; /* of a walk's frames */
    cli_sequence sequence;
    cli_contact_sheet sheet;
    uint32_t tiles_placed;
    demo_props props;
    kiln_view view;
} demo_run;

/* ---- The command line ---- */

static kiln_status plan_outputs(demo_run *job, kiln_error *err)
{
    const bool sequence = job->walk && !job->as_sheet;
    job->frames = job->walk ? (size_t)ceil(WALK_S * job->fps) : 1;
    job->out = job->out ? job->out : sequence ? "walk/" : job->walk ? "walk.png" : "demo.png";
    if (sequence)
        KILN_TRY(cli_paths_init(&job->paths, job->out, NULL, job->frames, err));
    if (sequence)
        KILN_TRY(cli_sequence_init(&job->sequence, &job->paths, err));
    const char *first = sequence ? job->paths.items[0] : job->out;
    const bool linear = !job->as_sheet && kiln_image_path_is_linear(first);
    job->view.outputs = linear ? KILN_OUTPUT_HDR : KILN_OUTPUT_COLOR;
    return kiln_image_check_path(first, linear ? KILN_FORMAT_RGBA32F : KILN_FORMAT_SRGBA8, err);
}

static kiln_status parse(cli_run *run, demo_run *job, kiln_error *err)
{
    const cli_flag flags[] = {
        { "output", "OUT", "Where to write (demo.png; for a walk, walk/ or walk.png)", cli_read_text,
          .out = &job->out, .letter = 'o' },
        { "size", "WxH", "In pixels (1280x720; for a walk, 640x360)", cli_read_size, .out = job->size },
        { "walk", NULL, "Draw the 12-second walk", .out = &job->walk },
        { "fps", "RATE", "Its frames a second (10)", cli_read_number, &job->fps, .min = 1, .max = 240 },
        { "sheet", NULL, "Write it as one contact sheet, with a picture a second", .out = &job->as_sheet },
        CLI_QUALITY_FLAG(&job->settings, "good; for a walk, fast"),
        CLI_SET_FLAG(&job->settings),
        { 0 },
    };
    KILN_TRY(cli_parse(run, &usage, flags, err));
    KILN_TRY(cli_expect_no_words(run, err));
    if (!job->walk && (job->fps || job->as_sheet))
        return cli_refuse(err, "--fps and --sheet are for the walk; add --walk");
    job->fps = job->fps ? job->fps : 10;
    job->time_of_day = job->walk ? &noon : &dusk;
    if (!job->size[0])
        memcpy(job->size, job->time_of_day->size, sizeof job->size);
    for (const char *const *pair = job->time_of_day->settings; *pair; pair++)
        KILN_TRY(cli_settings_default(&job->settings, *pair, err));
    return plan_outputs(job, err);
}

/* ---- Drawing ---- */

static void aim_still(kiln_view *view)
{
    kiln_look_at(view->camera, (vec3){ -0.1F, 0.95F, 5.2F }, (vec3){ 0.05F, 0.85F, 0 }, NULL);
    view->fov_y_deg = 36;
}

static void aim_walk(kiln_view *view, double time_s)
{
    /* Metres indoors, and half turns, at even steps in time. */
    static const float route[][2] = { { 4.5F, 0 },  { 3.5F, 0 },  { 2, 0 },        { -0.6F, 0 },
                                      { -1.4F, 0 }, { -1.8F, 0 }, { -2.6F, 0.1F }, { -2.4F, 1 },
                                      { 0, 1 },     { 1.6F, 1 },  { 2.1F, 1 },     { 2.4F, 1 } };
    vec2 place;
    demo_curve(route, KILN_LENGTH(route), (float)(time_s / WALK_S), place);
    const vec3 eye = { 0, 1.4F, DEMO_DOOR_Z + place[0] };
    const float heading = GLM_PIf * place[1];
    kiln_look_at(view->camera, eye, (vec3){ sinf(heading), eye[1] - 0.08F, eye[2] - cosf(heading) }, NULL);
    view->fov_y_deg = 50;
}

static kiln_status submit(demo_run *job, size_t frame, kiln_error *err)
{
    kiln_client *client = job->props.client;
    kiln_light sun = job->time_of_day->sun;
    sun.flags = KILN_LIGHT_SHADOWS;
    glm_vec3_negate_to((float *)job->time_of_day->sky.sun, sun.direction);

    demo_props props = job->props; /* a copy, so that every frame has the same luck */
    kiln_frame_begin(client, frame / job->fps);
    demo_light(&props, sun);
    demo_yard_add(&props);
    if (job->walk) {
        demo_workshop_add(&props);
        aim_walk(&job->view, frame / job->fps);
    } else {
        aim_still(&job->view);
    }
    kiln_frame_add_view(client, &job->view);
    return kiln_frame_submit(client, err);
}

/* The sheet takes the first frame of each second. */
static void add_to_sheet(demo_run *job, size_t frame, const kiln_image *picture)
{
    const double time_s = frame / job->fps;
    if (time_s < job->tiles_placed)
        return;
    char caption[32];
    snprintf(caption, sizeof caption, "%.1f s", time_s);
    cli_contact_sheet_place(&job->sheet, job->tiles_placed++, picture, caption);
}

static kiln_status deliver(demo_run *job, size_t frame, kiln_error *err)
{
    kiln_result *result;
    KILN_TRY((job->walk ? kiln_frame_wait : cli_wait_with_progress)(job->props.client, &result, err));
    const kiln_image *picture = kiln_result_image(result, 0, job->view.outputs);
    kiln_status status = KILN_OK;
    if (job->as_sheet)
        add_to_sheet(job, frame, picture);
    else if (job->walk)
        status = cli_sequence_write(&job->sequence, job->paths.items[frame], frame, picture, err);
    else
        status = kiln_image_write(job->out, picture, err);
    kiln_result_destroy(result);
    cli_progress("frames", frame + 1, job->frames);
    return status;
}

static kiln_status shoot(demo_run *job, kiln_client *client, kiln_error *err)
{
    KILN_TRY(demo_sky_create(client, &job->time_of_day->sky, &job->view.environment, err));
    KILN_TRY(demo_props_init(&job->props, client, err));
    KILN_TRY(cli_create_target(client, job->size, &job->settings, &job->view.target, err));
    if (job->as_sheet)
        KILN_TRY(cli_contact_sheet_init(&job->sheet, WALK_S, job->size[0], job->size[1], err));
    KILN_TRY(submit(job, 0, err));
    for (size_t frame = 0; frame < job->frames; frame++) {
        if (frame + 1 < job->frames)
            KILN_TRY(submit(job, frame + 1, err));
        KILN_TRY(deliver(job, frame, err));
    }
    cli_progress_clear();
    if (job->as_sheet)
        KILN_TRY(kiln_image_write(job->out, &job->sheet.image, err));
    printf("%s\n", job->out);
    return KILN_OK;
}

int cli_demo(cli_run *run)
{
    demo_run job = {
        .view = { .size = sizeof job.view, .background = KILN_BACKGROUND_ENVIRONMENT, .near_m = 0.05F }
    };
    kiln_client *client = NULL;
    kiln_error err;
    kiln_status status = parse(run, &job, &err);
    if (!status)
        status = cli_connect(run, KILN_CONNECT_NO_WAIT, NULL, &client, &err);
    if (!status)
        status = shoot(&job, client, &err);
    kiln_disconnect(client);
    cli_contact_sheet_finish(&job.sheet);
    cli_paths_finish(&job.paths);
    cli_sequence_finish(&job.sequence);
    return cli_report(status, &err);
}
