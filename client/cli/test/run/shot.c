#include "shot.h"
#include "setup.h"

#include <stdlib.h>

enum { MID_GREY_STOP = -3 /* levels from 1/8 to 1/4 */, LEAST_SMALL_SIDE = 96 };

typedef struct {
    test_session *session;
    const test_run *run;
    kiln_scene *scene;
    const test_shot *shot;
    uint32_t size[2];
    kiln_view view;
    test_placing placing;
    bool is_recalled;
    kiln_image strip; /* its frames, one below another */
    bool shows_something;
} shot_state;

/* Masks and intrinsics are in the pixels of the full size. */
static void choose_size(shot_state *s)
{
    const test_spec *spec = s->run->subject->spec;
    const test_camera *camera = s->shot->camera;
    const bool halves = s->shot->is_small && !spec->mask && !camera->mask && isnan(*camera->aim.intrinsics) &&
                        fmin(spec->size[0], spec->size[1]) >= 2 * LEAST_SMALL_SIDE;
    for (int i = 0; i < 2; i++)
        s->size[i] = spec->size[i] >> halves;
}

/* Like the camera, it stays where the baseline has it, so that a model that rises or sinks shows that. */
static void place_ground(shot_state *s)
{
    if (!s->run->subject->spec->has_ground)
        return;
    if (!test_placing_has_ground(&s->placing))
        kiln_scene_get_ground(s->scene, s->view.environment_up, s->placing.ground);
    memcpy(s->view.ground, s->placing.ground, sizeof s->view.ground);
}

static const char *quality_of(const shot_state *s)
{
    const char *quality = s->run->subject->spec->quality;
    quality = quality ? quality : cli_settings_find(s->session->settings, "quality");
    return quality && strcmp(quality, "fast") != 0 ? quality : NULL;
}

static kiln_status place(shot_state *s, kiln_error *err)
{
    char *text;
    json_t *note;
    KILN_TRY(kiln_baseline_get_note(s->run->baseline, s->shot->name, &text, err));
    KILN_TRY(cli_json_take(text, &note, err));
    const kiln_status status = test_camera_recall(s->shot->camera, note, &s->placing, &s->is_recalled, err);
    json_decref(note);
    KILN_TRY(cli_prefix_error(status, "the baseline's camera", err));
    const float *origin = kiln_scene_get_info(s->scene)->origin;
    for (int i = 0; i < 3; i++) {
        s->placing.camera.camera[12 + i] += s->placing.origin[i] - origin[i];
        s->placing.ground[3] -= s->placing.ground[i] * (s->placing.origin[i] - origin[i]);
        s->placing.origin[i] = origin[i];
    }
    place_ground(s);
    return s->is_recalled ? KILN_OK
                          : cli_camera_aim(&s->shot->camera->aim, s->scene, s->size, s->view.ground,
                                           &s->placing.camera, err);
}

static kiln_status render(shot_state *s, uint32_t frame, uint32_t outputs, kiln_result **out, kiln_error *err)
{
    kiln_client *client = s->session->client;
    kiln_scene_camera aimed;
    KILN_TRY(kiln_scene_seek(s->scene, frame, &aimed, err));
    kiln_view_set_camera(&s->view, s->is_recalled ? &s->placing.camera : &aimed);
    s->view.outputs = outputs;
    kiln_frame_begin(client, kiln_scene_get_info(s->scene)->time_s);
    kiln_frame_add_scene(client, s->scene, &s->view, 0);
    kiln_frame_add_view(client, &s->view);
    return kiln_frame_render(client, out, err);
}

/* The whole stops of gain that bring the typical lit pixel near to mid grey. */
static kiln_status meter(shot_state *s, kiln_error *err)
{
    kiln_result *result;
    KILN_TRY(render(s, 0, KILN_OUTPUT_HDR, &result, err));
    const kiln_image *light = kiln_result_image(result, 0, KILN_OUTPUT_HDR);
    const float(*pixels)[4] = light->pixels;
    double stops = 0, lit = 0;
    for (size_t i = 0; i < (size_t)light->width * light->height; i++) {
        const float level = fmaxf(pixels[i][0], fmaxf(pixels[i][1], pixels[i][2]));
        stops += isnormal(level) ? logbf(level) : 0;
        lit += isnormal(level);
    }
    kiln_result_destroy(result);
    s->placing.exposure_ev =
        fmin(fmax(round(MID_GREY_STOP - stops / fmax(lit, 1)), -TEST_MAX_EV), TEST_MAX_EV);
    return KILN_OK;
}

/* A file's lights may be of any strength, and a change in them would not show in white or in black. */
static kiln_status use_own_lights(shot_state *s, kiln_error *err)
{
    s->view.environment.id = 0;
    s->view.environment_ev = s->view.environment_rotation_deg = 0;
    memset(s->view.ambient_light, 0, sizeof s->view.ambient_light);
    s->view.background = KILN_BACKGROUND_COLOR;
    if (!s->is_recalled)
        KILN_TRY(meter(s, err));
    return test_session_expose(s->session, s->placing.exposure_ev, err);
}

static bool has_any_id(const kiln_image *ids)
{
    for (size_t i = 0; i < (size_t)ids->width * ids->height; i++)
        if (((const uint32_t *)ids->pixels)[i])
            return true;
    return false;
}

/* A panorama fills the picture whatever is drawn, so there only the ids can tell if it is empty. */
static kiln_status draw_frame(shot_state *s, uint32_t frame, kiln_error *err)
{
    const bool has_sky = s->view.background == KILN_BACKGROUND_ENVIRONMENT;
    const size_t bytes = (size_t)s->size[0] * s->size[1] * kiln_format_bytes(s->strip.format);
    kiln_result *result;
    KILN_TRY(render(s, frame, KILN_OUTPUT_COLOR | (has_sky ? KILN_OUTPUT_IDS : 0), &result, err));
    memcpy((char *)s->strip.pixels + frame * bytes, kiln_result_image(result, 0, KILN_OUTPUT_COLOR)->pixels,
           bytes);
    s->shows_something |= !has_sky || has_any_id(kiln_result_image(result, 0, KILN_OUTPUT_IDS));
    const kiln_status status = kiln_result_check(result, err);
    kiln_result_destroy(result);
    return status;
}

static kiln_status judge(const shot_state *s, kiln_error *err)
{
    json_t *note = test_camera_note(s->shot->camera, &s->placing);
    char *text = json_dumps(note, KILN_JSON_FLAGS);
    json_decref(note);
    const kiln_picture picture = {
        .flags = (s->shows_something ? 0 : KILN_PICTURE_EMPTY) |
                 (s->shot->is_required ? KILN_PICTURE_REQUIRED : 0),
        .name = s->shot->name,
        .image = &s->strip,
        .note = text,
        .frames = s->shot->frames,
        .duration_s = s->shot->frames ? (float)kiln_scene_get_info(s->scene)->duration_s : 0,
    };
    const kiln_status status =
        text ? test_run_judge(s->run, picture, s->shot->camera->mask, err) : kiln_fail_memory(err);
    free(text);
    return status;
}

static kiln_status shoot(shot_state *s, kiln_error *err)
{
    const uint32_t frames = s->shot->frames ? s->shot->frames : 1;
    choose_size(s);
    KILN_TRY(test_session_fit(s->session, s->run->subject->spec, s->scene, s->size, err));
    s->view.target = s->session->target;
    s->view.environment = s->session->environment;
    s->view.flags = KILN_VIEW_RESET_ADAPTATION;
    /* In a baseline of version 1, the light did not turn with the camera's `up`. */
    cli_view_match_scene(&s->view, s->scene,
                         kiln_baseline_is_outdated(s->run->baseline) ? &CLI_CAMERA_UNSET
                                                                     : &s->shot->camera->aim);
    KILN_TRY(place(s, err));
    if (s->shot->camera->own_lights)
        KILN_TRY(use_own_lights(s, err));
    s->strip = (kiln_image){ s->size[0], s->size[1] * frames, KILN_FORMAT_SRGBA8, NULL };
    s->strip.pixels =
        reallocarray(NULL, (size_t)s->strip.width * s->strip.height, kiln_format_bytes(s->strip.format));
    if (!s->strip.pixels)
        return kiln_fail_memory(err);
    for (uint32_t frame = 0; frame < frames; frame++)
        KILN_TRY(draw_frame(s, frame, err));
    return judge(s, err);
}

kiln_status test_shoot(test_session *session, const test_run *run, kiln_scene *scene, const test_shot *shot,
                       kiln_error *err)
{
    shot_state s = { session, run, scene, shot, .view = run->subject->spec->view };
    s.placing.quality = quality_of(&s);
    const kiln_status status = shoot(&s, err);
    free(s.strip.pixels);
    return status;
}
