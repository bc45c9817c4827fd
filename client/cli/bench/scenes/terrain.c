/* terrain.c: an editor's height field. A brush circles it and lifts the ground, which drops back behind. */
#include "bench/shapes.h"

#include <cglm/vec3.h>
#include <stdlib.h>

enum { SIDE = 512, VERTICES = SIDE * SIDE, INDICES = 6 * (SIDE - 1) * (SIDE - 1), BRUSH_CELLS = 24 };

#define CELL_M 0.25F
#define BRUSH_HEIGHT_M 7.0F

typedef struct {
    int column, row;
} cell;

/* Rows run towards -Z. */
typedef struct {
    kiln_mesh mesh;
    cell brush; /* where the daemon's copy has it */
    float rest_m[SIDE][SIDE];
    vec3 positions[SIDE][SIDE], normals[SIDE][SIDE];
    uint32_t indices[INDICES];
} terrain;

static float hills_m(float x, float z)
{
    float height = 0, size = 4;
    for (int octave = 0; octave < 5; octave++) {
        height += size * sinf(x / (3 * size) + (float)octave) * cosf(z / (4 * size));
        size *= 0.45F;
        /* Turned, so that the octaves do not line up. */
        const float turned = 0.8F * x + 0.6F * z;
        z = 0.8F * z - 0.6F * x;
        x = turned;
    }
    return height;
}

static cell brush_at(uint32_t frame)
{
    const float angle = 0.03F * (float)frame;
    return (cell){ SIDE / 2 + (int)(120 * cosf(angle)), SIDE / 2 - (int)(120 * sinf(angle)) };
}

static void update_normal(terrain *land, int row, int column)
{
    vec3 across, away;
    glm_vec3_sub(land->positions[row][column + (column < SIDE - 1)],
                 land->positions[row][column - (column > 0)], across);
    glm_vec3_sub(land->positions[row + (row < SIDE - 1)][column], land->positions[row - (row > 0)][column],
                 away);
    glm_vec3_crossn(across, away, land->normals[row][column]);
}

/* The outermost cells are never lifted, so no normal changes beyond them. */
static void apply_brush(terrain *land, cell at, float height_m)
{
    for (int y = -BRUSH_CELLS; y <= BRUSH_CELLS; y++)
        for (int x = -BRUSH_CELLS; x <= BRUSH_CELLS; x++) {
            const float inside = fmaxf(0, 1 - (float)(x * x + y * y) / (BRUSH_CELLS * BRUSH_CELLS));
            land->positions[at.row + y][at.column + x][1] =
                land->rest_m[at.row + y][at.column + x] + height_m * inside * inside;
        }
    for (int y = -BRUSH_CELLS; y <= BRUSH_CELLS; y++)
        for (int x = -BRUSH_CELLS; x <= BRUSH_CELLS; x++)
            update_normal(land, at.row + y, at.column + x);
}

static void shape_hills(terrain *land)
{
    for (int row = 0; row < SIDE; row++)
        for (int column = 0; column < SIDE; column++) {
            const float x = CELL_M * (column - SIDE / 2.0F), z = CELL_M * (SIDE / 2.0F - row);
            land->rest_m[row][column] = hills_m(x, z);
            glm_vec3_copy((vec3){ x, land->rest_m[row][column], z }, land->positions[row][column]);
        }
    for (int i = 0; i < VERTICES; i++)
        update_normal(land, i / SIDE, i % SIDE);
    bench_grid_indices(SIDE - 1, SIDE - 1, land->indices);
}

static kiln_status create(bench_harness *harness, kiln_error *err)
{
    terrain *land = harness->state = calloc(1, sizeof *land);
    if (!land)
        return kiln_fail_memory(err);
    shape_hills(land);
    land->brush = brush_at(0);
    const kiln_mesh_desc *desc = KILN_DESC(kiln_mesh_desc, .vertex_count = VERTICES, .index_count = INDICES,
                                           .positions = (float *)land->positions,
                                           .normals = (float *)land->normals, .indices = land->indices);
    kiln_model model;
    KILN_TRY(kiln_mesh_create(harness->client, desc, &land->mesh, err));
    KILN_TRY(bench_matt_model(harness->client, land->mesh, (float[]){ 0.3F, 0.45F, 0.16F }, &model, err));
    bench_harness_look_from(harness, -110, 105, 150);
    harness->view.far_m = 0;
    return bench_harness_show(harness, model, err);
}

/* Sends the rows under the old brush and the new one as one range. */
static kiln_status advance(bench_harness *harness, uint32_t frame, kiln_error *err)
{
    terrain *land = harness->state;
    const cell from = land->brush, to = brush_at(frame);
    apply_brush(land, from, 0);
    apply_brush(land, to, BRUSH_HEIGHT_M);
    land->brush = to;
    const int first = (from.row < to.row ? from.row : to.row) - BRUSH_CELLS;
    const int rows = abs(to.row - from.row) + 2 * BRUSH_CELLS + 1;
    const kiln_mesh_patch *patch = KILN_DESC(
        kiln_mesh_patch, .first_vertex = first * SIDE, .vertex_count = rows * SIDE,
        .positions = (float *)(land->positions + first), .normals = (float *)(land->normals + first));
    return kiln_mesh_update(harness->client, land->mesh, patch, err);
}

const bench_scene bench_terrain = {
    "terrain",         "A grid of 512x512 vertices, edited every frame", 640, 480, .create = create,
    .advance = advance
};
