#include "scene.h"
#include "paths.h"
#include "playback.h"

#include <stdlib.h>
#include <string.h>

_Static_assert(sizeof(bench_entity) == offsetof(kiln_entity, id), "a bench_entity starts a kiln_entity");

enum { FRAMES_A_SECOND = 60 };

const bench_scene *const bench_scenes[] = {
    &bench_empty,   &bench_swarm,  &bench_turntable, &bench_crowd, &bench_terrain,
    &bench_sweep,   &bench_lights, &bench_post,      &bench_text,  &bench_particles,
    &bench_cameras, &bench_world,  &bench_custom,    NULL
};

size_t bench_scene_steps(const bench_scene *scene)
{
    size_t count = 1;
    while (count < BENCH_MAX_STEPS && scene->steps[count].name)
        count++;
    return count;
}

/* The user's settings win over the step's, and those over what every scene leaves out. */
static kiln_status apply_settings(const bench_harness *harness, const bench_step *step, kiln_error *err)
{
    static const char *const plain[] = { "bloom.strength=0", "aa.samples=1", "shadows=false" };
    cli_settings settings = harness->options->settings;
    for (size_t i = 0; i < KILN_LENGTH(step->settings) && step->settings[i]; i++)
        KILN_TRY(cli_settings_default(&settings, step->settings[i], err));
    for (size_t i = 0; i < KILN_LENGTH(plain); i++)
        KILN_TRY(cli_settings_default(&settings, plain[i], err));
    return cli_settings_apply(&settings, harness->client, harness->view.target, err);
}

kiln_status bench_harness_init(bench_harness *harness, const bench_scene *scene, const bench_step *step,
                               kiln_error *err)
{
    harness->views = 1;
    if (scene == &bench_recording)
        return bench_playback_init(harness, step, err);
    const uint32_t *size = harness->options->size[0] ? harness->options->size : step->size;
    harness->amount = step->amount;
    harness->width = size[0] ? size[0] : scene->width;
    harness->height = size[1] ? size[1] : scene->height;
    harness->view = (kiln_view){ .size = sizeof(kiln_view),
                                 .outputs = KILN_OUTPUT_COLOR,
                                 .fov_y_deg = BENCH_FOV_Y_DEG,
                                 .near_m = 0.1F,
                                 .far_m = 200,
                                 .background_color = { 0.2F, 0.2F, 0.2F } };
    harness->sun = (kiln_light){ .direction = { -1 / 3.0F, -2 / 3.0F, -2 / 3.0F },
                                 .intensity = 3,
                                 .flags = KILN_LIGHT_SHADOWS };
    const kiln_target_desc *target =
        KILN_DESC(kiln_target_desc, .width = harness->width, .height = harness->height);
    KILN_TRY(cli_prefix_error(kiln_target_create(harness->client, target, &harness->view.target, err),
                              "--size", err));
    KILN_TRY(cli_prefix_error(kiln_sync(harness->client, err), "--size", err));
    KILN_TRY(apply_settings(harness, step, err));
    if (scene->create)
        KILN_TRY(scene->create(harness, err));
    return kiln_sync(harness->client, err);
}

kiln_status bench_harness_set(bench_harness *harness, const char *key, const char *value, kiln_error *err)
{
    if (harness->playback)
        return bench_playback_set(harness, key, value, err);
    return kiln_set(harness->client, harness->view.target, key, value, err);
}

kiln_status bench_harness_submit(bench_harness *harness, const bench_scene *scene, uint32_t frame,
                                 kiln_error *err)
{
    if (harness->playback)
        return bench_playback_submit(harness, err);
    kiln_frame_begin(harness->client, (double)frame / FRAMES_A_SECOND);
    if (scene->advance)
        KILN_TRY(scene->advance(harness, frame, err));
    if (harness->entities) {
        const void *entities = harness->entities + (size_t)(frame % harness->cycle) * harness->count;
        kiln_frame_add_entities(harness->client, entities, harness->count, sizeof(bench_entity));
    }
    kiln_frame_add_lights(harness->client, &harness->sun, harness->sun.intensity > 0, sizeof harness->sun);
    for (uint32_t i = 0; i < harness->views; i++) {
        if (harness->cameras)
            memcpy(harness->view.camera, harness->cameras[i], sizeof harness->view.camera);
        kiln_frame_add_view(harness->client, &harness->view);
    }
    return kiln_frame_submit(harness->client, err);
}

kiln_status bench_harness_wait(bench_harness *harness, kiln_result **out, const kiln_image **picture,
                               kiln_error *err)
{
    if (harness->playback)
        return bench_playback_wait(harness, out, picture, err);
    KILN_TRY(kiln_frame_wait(harness->client, out, err));
    *picture = kiln_result_image(*out, 0, KILN_OUTPUT_COLOR);
    return KILN_OK;
}

void bench_harness_finish(bench_harness *harness)
{
    bench_playback_finish(harness);
    free(harness->entities);
    free(harness->state);
}

kiln_status bench_harness_reserve(bench_harness *harness, uint32_t count, uint32_t cycle, kiln_error *err)
{
    harness->count = count;
    harness->cycle = cycle;
    harness->entities = calloc((size_t)count * cycle, sizeof *harness->entities);
    return harness->entities ? KILN_OK : kiln_fail_memory(err);
}

kiln_status bench_harness_load(const bench_harness *harness, const char *path, uint32_t flags,
                               kiln_asset **asset, kiln_model *model, kiln_error *err)
{
    KILN_TRY(kiln_asset_read(
        KILN_DESC(kiln_asset_desc, .path = path, .flags = flags | KILN_ASSET_NO_OCCLUSION), asset, err));
    kiln_status status = KILN_OK;
    const char *texture;
    for (uint32_t i = 0; !status && (texture = kiln_asset_get_image_path(*asset, i)); i++)
        status = cli_paths_check_apart(&harness->picture_path, 1, &texture, 1, err);
    if (!status)
        status = kiln_asset_upload(harness->client, *asset, model, err);
    for (uint32_t i = 0; kiln_asset_get_warning(*asset, i); i++)
        cli_warn(kiln_asset_get_warning(*asset, i));
    if (status)
        kiln_asset_destroy(*asset);
    return status;
}

kiln_status bench_harness_show(bench_harness *harness, kiln_model model, kiln_error *err)
{
    KILN_TRY(bench_harness_reserve(harness, 1, 1, err));
    harness->entities->model = model;
    return KILN_OK;
}

void bench_harness_look_from(bench_harness *harness, float x, float y, float z)
{
    kiln_look_at(harness->view.camera, (float[]){ x, y, z }, (float[]){ 0, 0, 0 }, NULL);
}

bench_entity bench_place(kiln_model model, const float position[3], float turn_rad, float tilt_rad)
{
    const float c = cosf(turn_rad), s = sinf(turn_rad), ct = cosf(tilt_rad), st = sinf(tilt_rad);
    const float columns[4][4] = { { c, 0, -s, 0 },
                                  { s * st, ct, c * st, 0 },
                                  { s * ct, -st, c * ct, 0 },
                                  { position[0], position[1], position[2], 1 } };
    bench_entity entity = { .model = model };
    memcpy(entity.transform, columns, sizeof columns);
    return entity;
}

/* The R2 sequence: steps of 1/p and 1/p^2, where p^3 = p + 1. */
void bench_scatter(uint32_t n, float point[2])
{
    point[0] = (float)fmod(0.5 + n * 0.7548776662466927, 1);
    point[1] = (float)fmod(0.5 + n * 0.5698402909980532, 1);
}

void bench_color(uint32_t n, float color[3])
{
    color[0] = 0.2F + 0.8F * (float)(n & 1);
    color[1] = 0.2F + 0.8F * (float)(n >> 1 & 1);
    color[2] = 0.2F + 0.8F * (float)(n >> 2 & 3) / 3;
}
