/* turntable.c: one textured model, seen from all round in steps of 10 degrees. */
#include "bench/shapes.h"

#include <stdlib.h>
#include <string.h>

enum { STEPS = 36, RING_TRIANGLES = 15000, TEXTURE_SIDE = 1024, TILE = 64, GROUT = 5 };

typedef struct {
    float distance_m;
} orbit;

/* ---- The model that stands in for a file: a ring of glazed tiles ---- */

typedef void painter(uint32_t x, uint32_t y, uint8_t texel[4]);

static bool is_grout(uint32_t x, uint32_t y)
{
    return x % (TILE / 2) < GROUT / 2 || y % TILE < GROUT;
}

static void paint_color(uint32_t x, uint32_t y, uint8_t texel[4])
{
    static const uint8_t glazes[][4] = { { 24, 96, 168, 255 },
                                         { 56, 176, 184, 255 },
                                         { 232, 224, 200, 255 } };
    static const uint8_t gold[] = { 240, 190, 90, 255 };
    memcpy(texel, is_grout(x, y) ? gold : glazes[(x / (TILE / 2) + y / TILE) % KILN_LENGTH(glazes)], 4);
}

static void paint_finish(uint32_t x, uint32_t y, uint8_t texel[4])
{
    static const uint8_t rough_metal[] = { 255, 150, 255, 255 }, glossy[] = { 255, 80, 0, 255 };
    memcpy(texel, is_grout(x, y) ? rough_metal : glossy, 4);
}

/* Each tile is a low dome. */
static void paint_normal(uint32_t x, uint32_t y, uint8_t texel[4])
{
    memcpy(texel, (uint8_t[]){ 96 + 2 * (x % (TILE / 2)), 160 - y % TILE, 250, 255 }, 4);
}

static kiln_status create_map(kiln_client *client, painter *paint, kiln_format format, kiln_map *map,
                              kiln_error *err)
{
    uint8_t(*texels)[4] = malloc(sizeof *texels * TEXTURE_SIDE * TEXTURE_SIDE);
    if (!texels)
        return kiln_fail_memory(err);
    for (uint32_t i = 0; i < TEXTURE_SIDE * TEXTURE_SIDE; i++)
        paint(i % TEXTURE_SIDE, i / TEXTURE_SIDE, texels[i]);
    const kiln_texture_desc *desc = KILN_DESC(kiln_texture_desc, .width = TEXTURE_SIDE,
                                              .height = TEXTURE_SIDE, .format = format, .pixels = texels);
    const kiln_status status = kiln_texture_create(client, desc, &map->texture, err);
    free(texels);
    return status;
}

static kiln_status create_ring(kiln_client *client, float radius, kiln_model *out, kiln_error *err)
{
    kiln_material_desc desc = { .size = sizeof desc, .metallic = 1, .roughness = 1 };
    kiln_material material;
    kiln_mesh mesh;
    KILN_TRY(create_map(client, paint_color, KILN_FORMAT_SRGBA8, &desc.base_color_map, err));
    KILN_TRY(create_map(client, paint_finish, KILN_FORMAT_RGBA8, &desc.metallic_roughness_map, err));
    KILN_TRY(create_map(client, paint_normal, KILN_FORMAT_RGBA8, &desc.normal_map, err));
    KILN_TRY(kiln_material_create(client, &desc, &material, err));
    KILN_TRY(bench_ring_create(client, radius, RING_TRIANGLES, &mesh, err));
    return kiln_model_from_mesh(client, mesh, material, out, err);
}

/* ---- The scene ---- */

/* *bound is the largest coordinate of anything in the file, without its sign. */
static kiln_status load(const bench_harness *harness, kiln_model *out, float *bound, kiln_error *err)
{
    kiln_asset *asset;
    KILN_TRY(bench_harness_load(harness, harness->options->model, 0, &asset, out, err));
    const kiln_asset_info *info = kiln_asset_get_info(asset);
    *bound = 0;
    for (int axis = 0; axis < 3; axis++)
        *bound = fmaxf(*bound, fmaxf(-info->min[axis], info->max[axis]));
    kiln_asset_destroy(asset);
    return *bound > 0 ? KILN_OK
                      : cli_fail(err, KILN_ERR_FILE, "%s: there is nothing to draw", harness->options->model);
}

static kiln_status create(bench_harness *harness, kiln_error *err)
{
    kiln_model model;
    float bound = 1;
    KILN_TRY(harness->options->model ? load(harness, &model, &bound, err)
                                     : create_ring(harness->client, bound, &model, err));
    orbit *state = harness->state = malloc(sizeof *state);
    if (!state)
        return kiln_fail_memory(err);
    state->distance_m = 3 * bound;
    /* A very small or very large model must not be clipped away. */
    harness->view.near_m = fminf(harness->view.near_m, bound);
    harness->view.far_m = fmaxf(harness->view.far_m, 5 * bound);
    return bench_harness_show(harness, model, err);
}

static kiln_status advance(bench_harness *harness, uint32_t frame, kiln_error *err)
{
    (void)err;
    const orbit *state = harness->state;
    const float angle = BENCH_TURN_RAD * (float)(frame % STEPS) / STEPS;
    bench_harness_look_from(harness, state->distance_m * sinf(angle), 0, state->distance_m * cosf(angle));
    return KILN_OK;
}

const bench_scene bench_turntable = {
    "turntable",       "--model, or a generated one, from all round", 1280, 720, .create = create,
    .advance = advance
};
