/* swarm.c: a wall of small cubes, all in view and all moving. */
#include "bench/shapes.h"

enum { SIDE = 100, COLORS = 16, CYCLE = 30 };

static kiln_status create(bench_harness *harness, kiln_error *err)
{
    kiln_mesh cube;
    kiln_model models[COLORS];
    KILN_TRY(bench_cube_create(harness->client, (float[]){ 0.6F, 0.6F, 0.6F }, &cube, err));
    KILN_TRY(bench_matt_models(harness->client, cube, COLORS, models, err));
    KILN_TRY(bench_harness_reserve(harness, SIDE * SIDE, CYCLE, err));
    bench_entity *entity = harness->entities;
    for (uint32_t frame = 0; frame < CYCLE; frame++)
        for (uint32_t i = 0; i < SIDE * SIDE; i++) {
            const uint32_t column = i % SIDE, row = i / SIDE;
            const double t = 0.05 * frame;
            const float position[] = { column - 49.5F, row - 49.5F, (float)(2 * sin(t + 0.1 * i)) };
            *entity++ = bench_place(models[i % COLORS], position, (float)(t + 0.01 * i), 0);
        }
    bench_harness_look_from(harness, 0, 0, 130);
    return KILN_OK;
}

const bench_scene bench_swarm = { "swarm", "10,000 cubes, each moved every frame", 640, 480,
                                  .create = create };
