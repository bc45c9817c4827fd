#include "draw.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* ---- The easel ---- */

static kiln_status set(void *context, const char *key, const char *value, kiln_error *err)
{
    const test_easel *easel = context;
    return kiln_set(easel->client, easel->target, key, value, err);
}

static void drop_target(test_easel *easel)
{
    if (easel->target.id)
        kiln_target_destroy(easel->client, easel->target, NULL);
    easel->target.id = 0;
    easel->recipe = NULL;
}

static void drop_environment(test_easel *easel)
{
    if (easel->environment.id)
        kiln_environment_destroy(easel->client, easel->environment, NULL);
    easel->environment.id = 0;
    easel->panorama = NULL;
}

static bool share_a_target(const test_recipe *a, const test_recipe *b)
{
    return a && a->size[0] == b->size[0] && a->size[1] == b->size[1] && a->settings[1] == b->settings[1];
}

kiln_status test_easel_fit(test_easel *easel, const test_recipe *recipe, const test_options *options,
                           kiln_error *err)
{
    if (share_a_target(easel->recipe, recipe))
        return KILN_OK;
    drop_target(easel);
    const cli_settings smooth = { { "aa.samples=4" }, !cli_settings_find(&options->settings, "aa.samples") };
    CLI_TRY(cli_blame(cli_create_target(easel->client, recipe->size, &smooth, &easel->target, err),
                      "\"size\"", err));
    for (size_t i = 0; i < CLI_LENGTH(recipe->settings); i++)
        CLI_TRY(test_settings_apply(recipe->settings[i], set, easel, err));
    easel->recipe = recipe;
    return KILN_OK;
}

static kiln_status light_easel(test_easel *easel, const char *panorama, const char *root, kiln_error *err)
{
    if (easel->panorama && strcmp(easel->panorama, panorama) == 0)
        return KILN_OK;
    drop_environment(easel);
    test_path path;
    CLI_TRY(test_suite_path(path, root, panorama, err));
    if (strcmp(panorama, "studio") == 0)
        CLI_TRY(kiln_environment_create(easel->client, NULL, &easel->environment, err));
    else if (strcmp(panorama, "none") != 0)
        CLI_TRY(kiln_environment_load(easel->client, path, &easel->environment, err));
    easel->panorama = panorama;
    return KILN_OK;
}

kiln_status test_easel_clear(test_easel *easel, kiln_error *err)
{
    drop_target(easel);
    drop_environment(easel);
    const kiln_status status = kiln_sync(easel->client, err);
    return status == KILN_ERR_DISCONNECTED ? status : KILN_OK;
}

/* ---- A case ---- */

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

static kiln_status aim(const sitting *s, const test_camera *camera, const char *name, kiln_view *view,
                       kiln_error *err)
{
    bool placed;
    CLI_TRY(cli_blame(test_camera_recall(camera, test_trial_camera(s->trial, name), view, &placed, err),
                      "the baseline's camera", err));
    return placed ? KILN_OK : cli_camera_aim(&camera->aim, &s->scene, s->recipe->size, view, err);
}

/* A panorama fills the picture whatever is drawn, so there only the ids can tell. */
static bool is_empty(const kiln_result *result)
{
    const kiln_image *ids = kiln_result_image(result, 0, KILN_OUTPUT_IDS);
    if (ids)
        return test_is_blank(ids) && *(const uint32_t *)ids->pixels == 0;
    return test_is_blank(kiln_result_image(result, 0, KILN_OUTPUT_COLOR));
}

static kiln_status draw_picture(const sitting *s, const test_camera *camera, const json_t *time,
                                kiln_error *err)
{
    kiln_client *client = s->easel->client;
    char name[TEST_NAME_BYTES + TEST_WORD_BYTES], room[TEST_WORD_BYTES];
    snprintf(name, sizeof name, time ? "%s@%ss" : "%s%s", camera->name, time ? test_word(time, room) : "");
    kiln_view view = s->recipe->view;
    view.target = s->easel->target;
    view.flags = KILN_VIEW_RESET_ADAPTATION;
    if (!camera->own_lights)
        view.environment = s->easel->environment;
    else if (view.background == KILN_BACKGROUND_ENVIRONMENT)
        view.background = KILN_BACKGROUND_COLOR;
    view.outputs = KILN_OUTPUT_COLOR | (view.background == KILN_BACKGROUND_ENVIRONMENT ? KILN_OUTPUT_IDS : 0);
    CLI_TRY(aim(s, camera, name, &view, err));

    kiln_frame_begin(client, time ? json_number_value(time) : KILN_NO_TIME);
    if (cli_scene_add(&s->scene, client) == 0 && !view.environment.id)
        kiln_frame_add_lights(client, &cli_sun, 1, sizeof cli_sun);
    kiln_frame_add_view(client, &view);
    kiln_result *result;
    CLI_TRY(kiln_frame_render(client, &result, err));
    const test_picture picture = { name,
                                   kiln_result_image(result, 0, KILN_OUTPUT_COLOR),
                                   is_empty(result),
                                   camera->is_side,
                                   camera->mask,
                                   test_camera_note(camera, &view) };
    const kiln_status status = test_trial_judge(s->trial, &picture, err);
    json_decref(picture.camera);
    kiln_result_destroy(result);
    return status;
}

static kiln_status draw_pictures(sitting *s, json_t *cameras, kiln_error *err)
{
    json_t *times = s->recipe->times;
    for (size_t t = 0; t == 0 || t < test_count(times); t++) {
        /*POSE*/
        for (size_t i = 0; i < test_count(cameras); i++) {
            test_camera camera;
            CLI_TRY(test_camera_init(&camera, cameras, i, err));
            CLI_TRY(draw_picture(s, &camera, test_item(times, t), err));
        }
    }
    return KILN_OK;
}

static kiln_status sit(sitting *s, kiln_error *err)
{
    const test_setup *setup = s->trial->setup;
    CLI_TRY(light_easel(s->easel, s->recipe->environment, setup->suite->root, err));
    CLI_TRY(read_scene(s, err));
    CLI_TRY(test_easel_fit(s->easel, s->recipe, setup->options, err));
    CLI_TRY(upload_scene(s, err));
    json_t *cameras = s->recipe->cameras
                          ? json_incref(s->recipe->cameras)
                          : test_cameras_default(s->easel->environment.id && has_lights(&s->scene));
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
