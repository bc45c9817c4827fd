#include "shapes.h"

#include <cglm/cglm.h>
#include <stdlib.h>

typedef struct {
    float position[3], normal[3], uv[2];
} vertex;

/* Every shape is a grid wrapped about +Y: columns go round, from +Z towards +X, and rows go up. */
typedef struct {
    uint32_t columns, rows; /* of cells */
    void (*place)(const void *shape, uint32_t column, uint32_t row, vertex *out);
    const void *shape;
} grid;

static void fill_grid(const grid *surface, vertex *vertices, uint32_t *indices)
{
    const uint32_t across = surface->columns + 1;
    for (uint32_t i = 0; i < across * (surface->rows + 1); i++) {
        vertices[i] = (vertex){ 0 };
        surface->place(surface->shape, i % across, i / across, &vertices[i]);
    }
    const uint32_t corners[] = { 0, 1, across + 1, 0, across + 1, across };
    for (uint32_t cell = 0; cell < surface->columns * surface->rows; cell++)
        for (size_t i = 0; i < KILN_LENGTH(corners); i++)
            *indices++ = cell + cell / surface->columns + corners[i];
}

static kiln_status make_model(kiln_client *client, grid surface, kiln_model *out, kiln_error *err)
{
    const uint32_t vertex_count = (surface.columns + 1) * (surface.rows + 1);
    const uint32_t index_count = surface.columns * surface.rows * 6;
    vertex *vertices = malloc(vertex_count * sizeof *vertices + index_count * sizeof(uint32_t));
    if (!vertices)
        return kiln_fail_memory(err);
    uint32_t *indices = (uint32_t *)(vertices + vertex_count);
    fill_grid(&surface, vertices, indices);
    kiln_mesh mesh;
    const kiln_status status =
        kiln_mesh_create(client,
                         KILN_DESC(kiln_mesh_desc, .vertex_count = vertex_count, .index_count = index_count,
                                   .vertex_stride = sizeof *vertices, .positions = vertices->position,
                                   .normals = vertices->normal, .uv0 = vertices->uv, .indices = indices),
                         &mesh, err);
    free(vertices);
    return status ? status : kiln_model_from_mesh(client, mesh, (kiln_material){ 0 }, out, err);
}

static void revolve(float radius, float height, float turns, float out[3])
{
    glm_vec3_copy((vec3){ radius * sinf(2 * GLM_PIf * turns), height, radius * cosf(2 * GLM_PIf * turns) },
                  out);
}

/* A quadratic B-spline whose end points count twice. */
void demo_curve(const float (*points)[2], size_t count, float t, float out[2])
{
    const float along = glm_clamp(t, 0, 1) * count;
    const size_t at = (size_t)fminf(along, count - 1);
    const float f = along - at, before = (1 - f) * (1 - f) / 2, after = f * f / 2;
    for (int i = 0; i < 2; i++)
        out[i] = before * points[at ? at - 1 : 0][i] + (1 - before - after) * points[at][i] +
                 after * points[at + 1 < count ? at + 1 : at][i];
}

/* ---- Lathe ---- */

enum { LATHE_COLUMNS = 32, LATHE_ROWS_PER_POINT = 4 };

typedef struct {
    const float (*points)[2];
    size_t count;
} profile;

static void place_on_lathe(const void *shape, uint32_t column, uint32_t row, vertex *out)
{
    const profile *curve = shape;
    const float step = 1.0F / (curve->count * LATHE_ROWS_PER_POINT), turns = (float)column / LATHE_COLUMNS;
    vec2 here, before, after;
    demo_curve(curve->points, curve->count, row * step, here);
    demo_curve(curve->points, curve->count, (row - 0.5F) * step, before);
    demo_curve(curve->points, curve->count, (row + 0.5F) * step, after);
    const float run = glm_vec2_distance(before, after);
    revolve(here[0], here[1], turns, out->position);
    revolve((after[1] - before[1]) / run, (before[0] - after[0]) / run, turns, out->normal);
    glm_vec2_copy((vec2){ 2 * turns, -here[1] }, out->uv);
}

kiln_status demo_lathe(kiln_client *client, const float (*outline)[2], size_t count, kiln_model *out,
                       kiln_error *err)
{
    const profile curve = { outline, count };
    return make_model(client, (grid){ LATHE_COLUMNS, count * LATHE_ROWS_PER_POINT, place_on_lathe, &curve },
                      out, err);
}

/* ---- Block: a sphere of a few facets, whose eighths are pulled apart to the corners ---- */

typedef struct {
    const float *size;
    float rounding;
} block;

static void place_on_block(const void *shape, uint32_t column, uint32_t row, vertex *out)
{
    static const float corner_x[] = { 1, 1, -1, -1 }, corner_z[] = { 1, -1, -1, 1 };
    const block *box = shape;
    const uint32_t corner = column / 2 % 4, side = (column + 1) / 2;
    const bool wall = row == 2 || row == 3, middle = row == 0 || row == 5;
    const vec3 towards = { middle ? 0 : corner_x[corner], row < 3 ? -1 : 1, middle ? 0 : corner_z[corner] };
    revolve(wall, wall ? 0 : towards[1], side / 4.0F, out->normal);
    for (int i = 0; i < 3; i++)
        out->position[i] = towards[i] * (box->size[i] / 2 - box->rounding) + out->normal[i] * box->rounding;
    /* One slanted projection, so that no face is edge on to it. */
    const float *p = out->position;
    glm_vec2_copy((vec2){ p[0] + 0.8F * p[2] - 0.3F * p[1], p[1] + 0.8F * p[2] - 0.3F * p[0] }, out->uv);
}

kiln_status demo_block(kiln_client *client, const float size[3], float rounding, kiln_model *out,
                       kiln_error *err)
{
    return make_model(client, (grid){ 8, 5, place_on_block, &(block){ size, rounding } }, out, err);
}
