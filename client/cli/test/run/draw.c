/* draw.c: a model as a case: its structure, its sides, and each of its clips, morphs, variants and scenes. */
#include "draw.h"
#include "inputs.h"
#include "shot.h"

#include <stdlib.h>

enum { CLIP_FRAMES = 8 };

#define FIRST_MOMENT 0.618 /* of a step into a clip, where no key is likely to be */

/* The files as they are read with one scene and one variant. */
typedef struct {
    test_session *session;
    const test_run *run;
    const test_spec *spec;
    const test_inputs *inputs;
    bool covers_all;   /* of what the suite does not speak of */
    const char *label; /* in front of its pictures' names; "" for the case's own */
    kiln_scene *scene;
    json_t *cameras;
} reading;

static json_t *single(const reading *r, test_kind kind)
{
    return test_choice_single(&r->spec->choices[kind], kind, r->scene);
}

static json_t *listed(const reading *r, test_kind kind)
{
    return test_choice_list(&r->spec->choices[kind], kind, r->scene, r->covers_all);
}

/* ---- Pictures ---- */

/* One from each camera. */
static kiln_status draw_sides(const reading *r, const char *label, const char *suffix, kiln_error *err)
{
    for (size_t i = 0; i < test_count(r->cameras); i++) {
        test_camera camera;
        KILN_TRY(test_camera_init(&camera, r->cameras, i, err));
        json_t *name = kiln_json_print("%s%s%s%s", label, *label ? ", " : "", camera.name, suffix);
        const test_shot shot = { json_string_value(name), &camera,
                                 .is_required = !*label && !camera.is_side };
        const kiln_status status =
            name ? test_shoot(r->session, r->run, r->scene, &shot, err) : kiln_fail_memory(err);
        json_decref(name);
        KILN_TRY(status);
    }
    return KILN_OK;
}

/* The same at each of the times, which may be NULL. */
static kiln_status draw_stills(const reading *r, const char *label, kiln_motion motion, json_t *times,
                               kiln_error *err)
{
    for (size_t i = 0; i == 0 || i < test_count(times); i++) {
        char room[TEST_WORD_BYTES], suffix[TEST_WORD_BYTES + 2] = "";
        if (times) {
            motion.time_s = json_number_value(test_item(times, i));
            snprintf(suffix, sizeof suffix, "@%ss", test_word(test_item(times, i), room));
        }
        KILN_TRY(kiln_scene_set_motion(r->scene, &motion, err));
        KILN_TRY(draw_sides(r, label, suffix, err));
    }
    return KILN_OK;
}

static kiln_status draw_small(const reading *r, const char *label, const kiln_motion *motion, kiln_error *err)
{
    test_camera camera;
    KILN_TRY(test_camera_init(&camera, r->cameras, 0, err));
    KILN_TRY(kiln_scene_set_motion(r->scene, motion, err));
    return test_shoot(r->session, r->run, r->scene,
                      &(test_shot){ label, &camera, .is_small = true, .frames = motion->frames }, err);
}

/* What is done for each item of a list of choices. */
typedef kiln_status drawer(const reading *r, const json_t *item, const char *label, kiln_error *err);

static kiln_status draw_clip(const reading *r, const json_t *item, const char *label, kiln_error *err)
{
    kiln_motion motion = { sizeof motion, .clip = json_is_integer(item) ? json_integer_value(item) + 1 : 0,
                           .clip_name = json_string_value(item) };
    if (r->spec->times)
        return draw_stills(r, label, motion, r->spec->times, err);
    KILN_TRY(kiln_scene_set_motion(r->scene, &motion, err));
    const double step_s = kiln_scene_get_info(r->scene)->duration_s / CLIP_FRAMES;
    if (step_s > 0) {
        motion.frames = CLIP_FRAMES;
        motion.fps = 1 / step_s;
        motion.time_s = FIRST_MOMENT * step_s;
    }
    return draw_small(r, label, &motion, err);
}

static kiln_status draw_morph(const reading *r, const json_t *item, const char *label, kiln_error *err)
{
    char room[TEST_WORD_BYTES];
    snprintf(room, sizeof room, "#%lld", json_integer_value(item));
    const char *morph = json_is_integer(item) ? room : json_string_value(item);
    return draw_small(r, label, KILN_DESC(kiln_motion, .time_s = KILN_NO_TIME, .morph = morph), err);
}

/* Takes over the list. */
static kiln_status draw_each(const reading *r, test_kind kind, json_t *list, drawer *draw, kiln_error *err)
{
    kiln_status status = list ? KILN_OK : kiln_fail_memory(err);
    for (size_t i = 0; !status && i < json_array_size(list); i++) {
        json_t *label = test_choice_label(r->label, kind, json_array_get(list, i));
        status =
            label ? draw(r, json_array_get(list, i), json_string_value(label), err) : kiln_fail_memory(err);
        json_decref(label);
    }
    json_decref(list);
    return status;
}

/* ---- One reading ---- */

static kiln_status hold_structure(const reading *r, uint32_t file, const char *name, kiln_error *err)
{
    char *json;
    if (!r->spec->holds_structure)
        return KILN_OK;
    KILN_TRY(kiln_asset_describe(kiln_scene_get_asset(r->scene, file), &json, err));
    const kiln_status status = kiln_baseline_add_structure(r->run->baseline, name, json, err);
    free(json);
    return status;
}

static kiln_status upload(reading *r, kiln_error *err)
{
    const char *environment = r->spec->environment
                                  ? r->spec->environment
                                  : kiln_scene_get_environment(r->scene, r->spec->view.background);
    KILN_TRY(test_session_light(r->session, environment, r->run->setup->suite->root, err));
    KILN_TRY(kiln_scene_upload(r->session->client, r->scene, err));
    const kiln_asset *asset;
    const char *warning;
    for (uint32_t file = 0; (asset = kiln_scene_get_asset(r->scene, file)); file++)
        for (uint32_t i = 0; (warning = kiln_asset_get_warning(asset, i)); i++)
            kiln_baseline_warn(r->run->baseline, warning);
    r->cameras = r->spec->cameras ? json_deep_copy(r->spec->cameras)
                                  : test_cameras_default(kiln_scene_get_info(r->scene)->lights);
    return KILN_OK;
}

/* With a list of clips, the times are theirs. */
static kiln_status draw_look(reading *r, kiln_error *err)
{
    char rooms[2][TEST_WORD_BYTES];
    json_t *clip = single(r, TEST_CLIPS);
    const kiln_motion motion = { sizeof motion, .clip_name = test_word(clip, rooms[0]),
                                 .time_s = KILN_NO_TIME,
                                 .morph = test_word(single(r, TEST_MORPHS), rooms[1]) };
    KILN_TRY(upload(r, err));
    return draw_stills(r, r->label, motion,
                       clip || !r->spec->choices[TEST_CLIPS].asked ? r->spec->times : NULL, err);
}

static void finish(reading *r)
{
    if (r->scene)
        kiln_scene_unload(r->session->client, r->scene);
    kiln_scene_destroy(r->scene);
    json_decref(r->cameras);
    r->scene = NULL;
    r->cameras = NULL;
}

/* ---- The others ---- */

/* Tools leave empty scenes in their files, so that is no fault. */
static kiln_status cover_scene(reading *r, kiln_error *err)
{
    KILN_TRY(hold_structure(r, 0, r->label, err));
    if (!kiln_asset_get_info(kiln_scene_get_asset(r->scene, 0))->vertices)
        return KILN_OK;
    KILN_TRY(draw_look(r, err));
    KILN_TRY(draw_each(r, TEST_CLIPS, listed(r, TEST_CLIPS), draw_clip, err));
    const bool names_morphs = json_is_array(r->spec->choices[TEST_MORPHS].asked); /* of the first scene */
    return names_morphs ? KILN_OK : draw_each(r, TEST_MORPHS, listed(r, TEST_MORPHS), draw_morph, err);
}

static kiln_status read_again(const reading *first, test_kind kind, const json_t *item, const char *label,
                              kiln_error *err)
{
    reading r = *first;
    r.label = label;
    kiln_status status = test_inputs_read(r.inputs, kind == TEST_SCENES ? item : NULL,
                                          kind == TEST_VARIANTS ? item : NULL, &r.scene, err);
    if (!status)
        status = kind == TEST_SCENES ? cover_scene(&r, err) : draw_look(&r, err);
    finish(&r);
    return cli_prefix_error(status, label, err);
}

static kiln_status draw_scene(const reading *r, const json_t *item, const char *label, kiln_error *err)
{
    return read_again(r, TEST_SCENES, item, label, err);
}

static kiln_status draw_variant(const reading *r, const json_t *item, const char *label, kiln_error *err)
{
    return read_again(r, TEST_VARIANTS, item, label, err);
}

/* ---- The case ---- */

/* It is read once more if it turns out to have a scene or a variant that is called "all". */
static kiln_status read_first(reading *r, test_inputs *inputs, kiln_error *err)
{
    while (!r->scene || inputs->scene != single(r, TEST_SCENES) ||
           inputs->variant != single(r, TEST_VARIANTS)) {
        inputs->scene = single(r, TEST_SCENES);
        inputs->variant = single(r, TEST_VARIANTS);
        finish(r);
        KILN_TRY(test_inputs_read(inputs, NULL, NULL, &r->scene, err));
    }
    return KILN_OK;
}

/* A case that picks one of anything is about that one. A baseline of the first format has no more to compare.
 */
static bool covers_all(const reading *r)
{
    bool picks = r->spec->times && !r->spec->choices[TEST_CLIPS].asked;
    for (test_kind kind = 0; kind < TEST_KINDS; kind++)
        picks |= single(r, kind) != NULL;
    return !picks && !kiln_baseline_is_outdated(r->run->baseline);
}

static kiln_status cover(reading *r, test_inputs *inputs, kiln_error *err)
{
    KILN_TRY(read_first(r, inputs, err));
    r->covers_all = covers_all(r);
    for (uint32_t file = 0; file < inputs->file_count; file++)
        KILN_TRY(
            hold_structure(r, file, file ? json_string_value(test_item(r->spec->with, file - 1)) : "", err));
    KILN_TRY(draw_look(r, err));
    KILN_TRY(draw_each(r, TEST_CLIPS, listed(r, TEST_CLIPS), draw_clip, err));
    KILN_TRY(draw_each(r, TEST_MORPHS, listed(r, TEST_MORPHS), draw_morph, err));
    json_t *variants = listed(r, TEST_VARIANTS), *scenes = listed(r, TEST_SCENES);
    finish(r); /* so that only one reading is in memory at a time */
    const kiln_status status = draw_each(r, TEST_VARIANTS, variants, draw_variant, err);
    if (!status)
        return draw_each(r, TEST_SCENES, scenes, draw_scene, err);
    json_decref(scenes);
    return status;
}

kiln_status test_draw_model(test_session *session, const test_run *run, kiln_error *err)
{
    test_inputs inputs;
    reading r = { session, run, run->subject->spec, &inputs, .label = "" };
    kiln_status status = test_inputs_init(&inputs, run, err);
    if (!status)
        status = cover(&r, &inputs, err);
    finish(&r);
    test_inputs_finish(&inputs);
    return status;
}
