/* field.c: tumbling things, evenly spread through space round the camera.
 *
 * More of them make the field deeper, not denser. The front end's work grows with their number, but the
 * pixels that they cover, and so the back end's work, only with its cube root. That is what carries `sweep`
 * from one bottleneck to the other. */
#include "bench/shapes.h"

#include <stdlib.h>

enum { MOST_CYCLE = 30, MOTION_BYTES = 32 << 20 };

/* What a thing of radius 1 covers, averaged over its turns. */
#define THING_AREA 2.2

static const bench_shape sweep_shape = { .triangles = 6000, .materials = 16, .in_view = 0.5 };
#define SWEEP_RADIUS 0.042F

static double tan_half_fov(void)
{
    return tanf(BENCH_TURN_RAD * BENCH_FOV_Y_DEG / 720);
}

/* The nth thing in view is at a depth of about the cube root of n. The others are their mirror images,
 * behind the camera. Returns n. */
static uint32_t locate(const bench_harness *harness, uint32_t index, double in_view, float position[3])
{
    const uint32_t seen_before = (uint32_t)(index * in_view);
    const bool seen = (uint32_t)((index + 1) * in_view) > seen_before;
    const uint32_t n = seen ? seen_before : index - seen_before;
    const double depth = cbrt(n + 1), height = 2 * depth * tan_half_fov();
    float point[2];
    bench_scatter(n, point);
    position[0] = (float)((point[0] - 0.5) * height * harness->width / harness->height);
    position[1] = (float)((point[1] - 0.5) * height);
    position[2] = (float)(seen ? -depth : depth);
    return n;
}

static kiln_status set_in_motion(bench_harness *harness, const bench_shape *shape, const kiln_model *models,
                                 kiln_error *err)
{
    const double fit = (double)MOTION_BYTES / sizeof(bench_entity) / shape->entities;
    KILN_TRY(bench_harness_reserve(harness, shape->entities, (uint32_t)fmax(2, fmin(MOST_CYCLE, fit)), err));
    for (uint32_t i = 0; i < harness->count; i++) {
        float position[3];
        const kiln_model model = models[locate(harness, i, shape->in_view, position) % shape->materials];
        for (uint32_t frame = 0; frame < harness->cycle; frame++)
            harness->entities[(size_t)frame * harness->count + i] =
                bench_place(model, position, (float)i + BENCH_TURN_RAD * frame / harness->cycle, 0.7F * i);
    }
    return KILN_OK;
}

static kiln_status create_field(bench_harness *harness, const bench_shape *shape, float radius,
                                kiln_error *err)
{
    const float edge = radius * (float)sqrt(THING_AREA / 1.5); /* a cube covers 1.5 faces, on average */
    kiln_mesh mesh;
    KILN_TRY(shape->triangles < BENCH_LEAST_RING_TRIANGLES
                 ? bench_cube_create(harness->client, (float[]){ edge, edge, edge }, &mesh, err)
                 : bench_ring_create(harness->client, radius, shape->triangles, &mesh, err));
    kiln_model *models = harness->state = calloc(shape->materials, sizeof *models);
    if (!models)
        return kiln_fail_memory(err);
    KILN_TRY(bench_matt_models(harness->client, mesh, shape->materials, models, err));
    return set_in_motion(harness, shape, models, err);
}

static kiln_status create_sweep(bench_harness *harness, kiln_error *err)
{
    bench_shape shape = sweep_shape;
    shape.entities = harness->amount;
    return create_field(harness, &shape, SWEEP_RADIUS, err);
}

static kiln_status create_custom(bench_harness *harness, kiln_error *err)
{
    const bench_shape *shape = &harness->options->shape;
    /* Areas at depth 1: the picture's, and that of the things in view if their radius were 1. */
    const double picture = 4 * tan_half_fov() * tan_half_fov() * harness->width / harness->height;
    double things = THING_AREA;
    for (uint32_t n = 2; n <= shape->entities * shape->in_view; n++)
        things += THING_AREA / cbrt((double)n * n);
    /* Any larger, and the nearest ones would reach the camera. */
    const double radius = fmin(0.7, sqrt(shape->cover * picture / things));
    return create_field(harness, shape, (float)radius, err);
}

const bench_scene bench_sweep = {
    "sweep",
    "A growing field of detailed things, from back-end-bound to front-end-bound",
    1280,
    720,
    .create = create_sweep,
    .steps = { { "50", .amount = 50 },
               { "250", .amount = 250 },
               { "600", .amount = 600 },
               { "1200", .amount = 1200 },
               { "2500", .amount = 2500 },
               { "6000", .amount = 6000 } },
};

const bench_scene bench_custom = { "custom",
                                   "A field of moving things, shaped by the flags",
                                   1280,
                                   720,
                                   .create = create_custom,
                                   .only_by_name = true };
