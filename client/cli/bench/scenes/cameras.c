/* cameras.c: samples for a data set: a robot among things on a table, in colour, depth and ids from each of a
 * circle of cameras. +Z is up. */
#include "bench/robot.h"
#include "bench/shapes.h"

#include <stdlib.h>

enum { THINGS = 5, THING_TRIANGLES = 2000, TEXTURE_SIDE = 256, CHECK_SIDE = 32 };
enum { FIRST_THING = BENCH_ROBOT_LINKS, TABLE = FIRST_THING + THINGS, ENTITIES };

#define THING_RADIUS_M 0.08F
#define THINGS_SPREAD_M 1.4F
#define TABLE_DEPTH_M 0.04F
#define CIRCLE_RADIUS_M 1.5F

typedef struct {
    kiln_entity links[BENCH_ROBOT_LINKS], entities[ENTITIES];
    float cameras[][16];
} workcell;

/* A ring that is chequered in grey and a colour of its own. */
static kiln_status create_thing(kiln_client *client, kiln_mesh ring, uint32_t number, kiln_model *out,
                                kiln_error *err)
{
    uint8_t(*texels)[4] = malloc(sizeof *texels * TEXTURE_SIDE * TEXTURE_SIDE);
    if (!texels)
        return kiln_fail_memory(err);
    float color[4] = { [3] = 1 };
    bench_color(1 + number, color);
    for (uint32_t i = 0; i < TEXTURE_SIDE * TEXTURE_SIDE; i++) {
        const bool grey = (i % TEXTURE_SIDE / CHECK_SIDE + i / TEXTURE_SIDE / CHECK_SIDE) % 2;
        for (size_t channel = 0; channel < 4; channel++)
            texels[i][channel] = grey && channel < 3 ? 200 : (uint8_t)(255 * color[channel]);
    }
    const kiln_texture_desc *texture =
        KILN_DESC(kiln_texture_desc, .width = TEXTURE_SIDE, .height = TEXTURE_SIDE, .pixels = texels);
    kiln_material_desc desc = { .size = sizeof desc, .roughness = 1 };
    const kiln_status status = kiln_texture_create(client, texture, &desc.base_color_map.texture, err);
    free(texels);
    KILN_TRY(status);
    kiln_material material;
    KILN_TRY(kiln_material_create(client, &desc, &material, err));
    return kiln_model_from_mesh(client, ring, material, out, err);
}

static kiln_entity put(kiln_model model, float x, float y, float z)
{
    return (kiln_entity){ { 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1 }, .model = model };
}

static kiln_status furnish(kiln_client *client, kiln_entity *entities, kiln_error *err)
{
    kiln_mesh ring, slab;
    KILN_TRY(bench_ring_create(client, THING_RADIUS_M, THING_TRIANGLES, &ring, err));
    for (uint32_t i = 0; i < THINGS; i++)
        KILN_TRY(create_thing(client, ring, i, &entities[FIRST_THING + i].model, err));
    KILN_TRY(bench_cube_create(client, (float[]){ 2, 2, TABLE_DEPTH_M }, &slab, err));
    entities[TABLE] = put((kiln_model){ 0 }, 0, 0, -TABLE_DEPTH_M / 2);
    return bench_matt_model(client, slab, (float[]){ 0.6F, 0.45F, 0.3F }, &entities[TABLE].model, err);
}

static kiln_status create(bench_harness *harness, kiln_error *err)
{
    workcell *cell = harness->state = calloc(1, sizeof *cell + harness->amount * sizeof *cell->cameras);
    if (!cell)
        return kiln_fail_memory(err);
    for (uint32_t i = 0; i < harness->amount; i++) {
        const float angle = BENCH_TURN_RAD * (float)i / (float)harness->amount;
        const float eye[] = { CIRCLE_RADIUS_M * cosf(angle), CIRCLE_RADIUS_M * sinf(angle), 1 };
        kiln_look_at(cell->cameras[i], eye, (float[]){ -0.1F, 0, 0.25F }, (float[]){ 0, 0, 1 });
    }
    harness->cameras = cell->cameras;
    harness->views = harness->amount;
    harness->view.outputs |= KILN_OUTPUT_DEPTH | KILN_OUTPUT_IDS;
    harness->count = ENTITIES;
    KILN_TRY(bench_robot_create(harness, cell->links, err));
    return furnish(harness->client, cell->entities, err);
}

static kiln_status advance(bench_harness *harness, uint32_t frame, kiln_error *err)
{
    (void)err;
    workcell *cell = harness->state;
    bench_robot_pose(cell->links, frame, cell->entities);
    for (uint32_t i = 0; i < THINGS; i++) {
        kiln_entity *thing = &cell->entities[FIRST_THING + i];
        float point[2];
        bench_scatter(1 + THINGS * frame + i, point);
        *thing = put(thing->model, THINGS_SPREAD_M * (point[0] - 0.5F), THINGS_SPREAD_M * (point[1] - 0.5F),
                     THING_RADIUS_M * BENCH_RING_HALF_DEPTH);
    }
    for (uint32_t i = 0; i < ENTITIES; i++)
        cell->entities[i].id = 1 + i;
    kiln_frame_add_entities(harness->client, cell->entities, ENTITIES, sizeof *cell->entities);
    return KILN_OK;
}

const bench_scene bench_cameras = {
    "cameras",
    "A robot in colour, depth and ids from 16, 4 and 2 cameras; cameras:many has 1,024",
    64,
    64,
    create,
    advance,
    .steps = { { "small", .amount = 16 },
               { "medium", 4, .size = { 128, 128 } },
               { "large", 2, .size = { 640, 480 } },
               { "many", 1024, .only_by_name = true } },
    .only_by_name = true,
};
