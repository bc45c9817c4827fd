/* lights.c: small lamps that wander over a floor with posts on it. Only their number varies. */
#include "bench/shapes.h"

enum { COLUMNS = 16, ROWS = 12, POSTS = COLUMNS * ROWS, MOST_LAMPS = 256 };

#define SPACING_M 4.0F
#define RANGE_M 2.5F

static kiln_status create_block(kiln_client *client, const float edges[3], kiln_model *out, kiln_error *err)
{
    kiln_mesh mesh;
    KILN_TRY(bench_cube_create(client, edges, &mesh, err));
    return bench_matt_model(client, mesh, (float[]){ 0.7F, 0.7F, 0.7F }, out, err);
}

static kiln_status create(bench_harness *harness, kiln_error *err)
{
    kiln_model floor, post;
    KILN_TRY(create_block(harness->client, (float[]){ 160, 1, 160 }, &floor, err));
    KILN_TRY(create_block(harness->client, (float[]){ 0.8F, 1.6F, 0.8F }, &post, err));
    KILN_TRY(bench_harness_reserve(harness, POSTS + 1, 1, err));
    for (uint32_t i = 0; i < POSTS; i++) {
        const uint32_t column = i % COLUMNS, row = i / COLUMNS;
        const float position[] = { SPACING_M * (column - (COLUMNS - 1) / 2.0F), 0.8F,
                                   SPACING_M * (row - (ROWS - 1) / 2.0F) };
        harness->entities[i] = bench_place(post, position, (float)i, 0);
    }
    harness->entities[POSTS] = bench_place(floor, (float[]){ 0, -0.5F, 0 }, 0, 0);
    harness->sun.intensity = 0.7F;
    bench_harness_look_from(harness, 0, 55, 32);
    return KILN_OK;
}

static kiln_status advance(bench_harness *harness, uint32_t frame, kiln_error *err)
{
    (void)err;
    kiln_light lamps[MOST_LAMPS];
    for (uint32_t i = 0; i < harness->amount; i++) {
        const float angle = 0.05F * (float)frame + (float)i;
        float home[2];
        bench_scatter(i, home);
        lamps[i] = (kiln_light){ .type = KILN_LIGHT_POINT,
                                 .position = { SPACING_M * COLUMNS * (home[0] - 0.5F) + cosf(angle), 1,
                                               SPACING_M * ROWS * (home[1] - 0.5F) + sinf(angle) },
                                 .intensity = 4,
                                 .range_m = RANGE_M };
        bench_color(i + 1, lamps[i].color);
    }
    kiln_frame_add_lights(harness->client, lamps, harness->amount, sizeof *lamps);
    return KILN_OK;
}

const bench_scene bench_lights = {
    "lights",
    "8 small moving lights, then 256 of the same size",
    640,
    480,
    create,
    advance,
    .steps = { { "8", .amount = 8 }, { "256", .amount = MOST_LAMPS } },
    .relative = true,
};
