#include "draw.h"
#include "setup.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MID_GREY_STOP = -3 }; /* levels from 1/8 to 1/4 */

typedef struct {
    test_easel *easel;
    test_trial *trial;
    const test_recipe *recipe;
    const char **paths; /* its files, mounts and animations, which it owns */
    size_t path_count;
    cli_scene scene;
} sitting;

/* With mounts, a file that is not on disk is named as the suite writes it, to be looked for in them. */
static kiln_status add_path(sitting *s, const char *path, bool may_be_mounted, kiln_error *err)
{
    const char *root = s->trial->setup->suite->root;
    if (may_be_mounted && test_count(s->recipe->mounts) && !strncmp(path, root, strlen(root)) &&
        access(path, F_OK) != 0 && errno == ENOENT)
        path += strlen(root);
    return (s->paths[s->path_count++] = strdup(path)) ? KILN_OK : cli_fail_memory(err);
}

static kiln_status read_scene(sitting *s, kiln_error *err)
{
    const test_recipe *r = s->recipe;
    const size_t files = 1 + test_count(r->with), mounts = test_count(r->mounts);
    s->paths = calloc(files + mounts + test_count(r->animations), sizeof *s->paths);
    if (!s->paths)
        return cli_fail_memory(err);
    CLI_TRY(add_path(s, s->trial->subject->path, true, err));
    json_t *const lists[] = { r->with, r->mounts, r->animations };
    for (size_t list = 0; list < CLI_LENGTH(lists); list++)
        for (size_t i = 0; i < test_count(lists[list]); i++) {
            test_path path;
            CLI_TRY(test_suite_path(path, s->trial->setup->suite->root,
                                    json_string_value(test_item(lists[list], i)), err));
            CLI_TRY(add_path(s, path, lists[list] != r->mounts, err));
        }
    char rooms[2][TEST_WORD_BYTES];
    const kiln_asset_desc choice = { .size = sizeof choice,
                                     .scene = test_word(r->scene, rooms[0]),
                                     .variant = test_word(r->variant, rooms[1]),
                                     .mounts = s->paths + files,
                                     .mount_count = mounts,
                                     .flags = cli_unused_maps(r->environment, files),
                                     .animations = s->paths + files + mounts,
                                     .animation_count = test_count(r->animations) };
    return cli_scene_init(&s->scene, s->paths, files, choice, err);
}

static kiln_status upload_scene(sitting *s, kiln_error *err)
{
    for (cli_scene_file *file = s->scene.files; file < s->scene.files + s->scene.count; file++) {
        CLI_TRY(kiln_asset_upload(s->easel->client, file->asset, &file->model, err));
        const char *warning;
        for (uint32_t i = 0; (warning = kiln_asset_get_warning(file->asset, i)); i++)
            test_trial_warn(s->trial, warning);
    }
    return KILN_OK;
}

static bool has_lights(const cli_scene *scene)
{
    for (size_t i = 0; i < scene->count; i++)
        if (kiln_asset_get_info(scene->files[i].asset)->lights)
            return true;
    return false;
}

/* A panorama fills the picture whatever is drawn, so there only the ids can tell. */
static bool is_empty(const kiln_result *result)
{
    const kiln_image *ids = kiln_result_image(result, 0, KILN_OUTPUT_IDS);
    if (ids)
        return test_is_blank(ids) && *(const uint32_t *)ids->pixels == 0;
    return test_is_blank(kiln_result_image(result, 0, KILN_OUTPUT_COLOR));
}

static kiln_status render(const sitting *s, const kiln_view *view, kiln_result **out, kiln_error *err)
{
    kiln_client *client = s->easel->client;
    kiln_frame_begin(client, s->scene.time_s);
    cli_setup_add(&s->scene, view, client);
    kiln_frame_add_view(client, view);
    return kiln_frame_render(client, out, err);
}

/* The whole stops of gain that bring the typical lit pixel near to mid grey. */
static kiln_status meter(const sitting *s, kiln_view view, float *exposure_ev, kiln_error *err)
{
    kiln_result *result;
    view.outputs = KILN_OUTPUT_HDR;
    CLI_TRY(render(s, &view, &result, err));
    const kiln_image *light = kiln_result_image(result, 0, KILN_OUTPUT_HDR);
    const float(*pixels)[4] = light->pixels;
    double stops = 0, lit = 0;
    for (size_t i = 0; i < (size_t)light->width * light->height; i++) {
        const float level = fmaxf(pixels[i][0], fmaxf(pixels[i][1], pixels[i][2]));
        stops += isnormal(level) ? logbf(level) : 0;
        lit += isnormal(level);
    }
    kiln_result_destroy(result);
    *exposure_ev = fmin(fmax(round(MID_GREY_STOP - stops / fmax(lit, 1)), -TEST_MAX_EV), TEST_MAX_EV);
    return KILN_OK;
}

/* A file's lights may be of any strength, and a change in them would not show in white or in black. */
static kiln_status render_by_own_lights(const sitting *s, test_shot *shot, bool is_metered, kiln_result **out,
                                        kiln_error *err)
{
    kiln_view view = shot->view;
    view.environment.id = 0;
    view.background = KILN_BACKGROUND_COLOR;
    view.outputs = KILN_OUTPUT_COLOR;
    if (!is_metered)
        CLI_TRY(meter(s, view, &shot->exposure_ev, err));
    test_easel aside = { .client = s->easel->client };
    kiln_status status = test_easel_fit(&aside, s->recipe, s->trial->setup->options, s->scene.is_world, err);
    if (!status)
        status = test_easel_expose(&aside, shot->exposure_ev, err);
    view.target = aside.target;
    if (!status)
        status = render(s, &view, out, err);
    test_easel_finish(&aside);
    return status;
}

static kiln_status draw_picture(const sitting *s, const test_camera *camera, const char *name,
                                kiln_error *err)
{
    test_shot shot = { .view = s->recipe->view };
    kiln_view *view = &shot.view;
    view->target = s->easel->target;
    view->flags = KILN_VIEW_RESET_ADAPTATION;
    view->environment = s->easel->environment;
    view->outputs =
        KILN_OUTPUT_COLOR | (view->background == KILN_BACKGROUND_ENVIRONMENT ? KILN_OUTPUT_IDS : 0);
    bool recalled;
    CLI_TRY(cli_blame(test_camera_recall(camera, test_trial_camera(s->trial, name), &shot, &recalled, err),
                      "the baseline's camera", err));
    if (!recalled)
        CLI_TRY(cli_camera_aim(&camera->aim, &s->scene, s->recipe->size, view, err));

    kiln_result *result = NULL;
    CLI_TRY(camera->own_lights ? render_by_own_lights(s, &shot, recalled, &result, err)
                               : render(s, view, &result, err));
    const test_picture picture = { .name = name,
                                   .image = kiln_result_image(result, 0, KILN_OUTPUT_COLOR),
                                   .is_empty = is_empty(result),
                                   .may_be_empty = camera->is_side,
                                   .mask = camera->mask,
                                   .camera = test_camera_note(camera, &shot) };
    const kiln_status status = test_trial_judge(s->trial, &picture, err);
    json_decref(picture.camera);
    kiln_result_destroy(result);
    return status;
}

static kiln_status draw_pictures(sitting *s, json_t *cameras, kiln_error *err)
{
    json_t *times = s->recipe->times;
    for (size_t t = 0; t == 0 || t < test_count(times); t++) {
        char name[TEST_NAME_BYTES + TEST_WORD_BYTES], room[TEST_WORD_BYTES];
        if (times || s->recipe->clip)
            CLI_TRY(cli_scene_pose(&s->scene, test_word(s->recipe->clip, room),
                                   json_number_value(test_item(times, t)), err));
        for (size_t i = 0; i < test_count(cameras); i++) {
            test_camera camera;
            CLI_TRY(test_camera_init(&camera, cameras, i, err));
            snprintf(name, sizeof name, times ? "%s@%ss" : "%s%s", camera.name,
                     times ? test_word(test_item(times, t), room) : "");
            CLI_TRY(draw_picture(s, &camera, name, err));
        }
    }
    return KILN_OK;
}

static const char *choose_environment(const sitting *s)
{
    if (s->recipe->environment)
        return s->recipe->environment;
    return s->scene.is_world && s->recipe->view.background != KILN_BACKGROUND_ENVIRONMENT ? "none" : "studio";
}

static kiln_status sit(sitting *s, kiln_error *err)
{
    const test_setup *setup = s->trial->setup;
    CLI_TRY(read_scene(s, err));
    CLI_TRY(test_easel_light(s->easel, choose_environment(s), setup->suite->root, err));
    CLI_TRY(test_easel_fit(s->easel, s->recipe, setup->options, s->scene.is_world, err));
    CLI_TRY(upload_scene(s, err));
    json_t *cameras =
        s->recipe->cameras ? json_incref(s->recipe->cameras) : test_cameras_default(has_lights(&s->scene));
    const kiln_status status = draw_pictures(s, cameras, err);
    json_decref(cameras);
    return status;
}

kiln_status test_draw_model(test_easel *easel, test_trial *trial, kiln_error *err)
{
    sitting s = { easel, trial, .recipe = trial->subject->recipe };
    const kiln_status status = sit(&s, err);
    for (size_t i = 0; i < s.scene.count; i++)
        if (s.scene.files[i].model.id)
            kiln_model_destroy(easel->client, s.scene.files[i].model, NULL);
    cli_scene_finish(&s.scene);
    for (size_t i = 0; i < s.path_count; i++)
        free((void *)s.paths[i]);
    free(s.paths);
    return status;
}
