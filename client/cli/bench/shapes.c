#include "shapes.h"

#include <cglm/vec3.h>
#include <stdlib.h>

typedef struct {
    float position[3], normal[3], uv[2];
} vertex;

void bench_grid_indices(uint32_t cell_columns, uint32_t cell_rows, uint32_t *indices)
{
    const uint32_t row = cell_columns + 1, corners[] = { 0, 1, row, row, 1, row + 1 };
    for (uint32_t y = 0; y < cell_rows; y++)
        for (uint32_t x = 0; x < cell_columns; x++)
            for (size_t i = 0; i < KILN_LENGTH(corners); i++)
                *indices++ = y * row + x + corners[i];
}

static kiln_mesh_desc describe(const vertex *vertices, uint32_t vertex_count, const uint32_t *indices,
                               uint32_t index_count)
{
    return *KILN_DESC(kiln_mesh_desc, .vertex_count = vertex_count, .index_count = index_count,
                      .vertex_stride = sizeof(vertex), .positions = vertices->position,
                      .normals = vertices->normal, .indices = indices);
}

kiln_status bench_cube_create(kiln_client *client, const float edges[3], kiln_mesh *out, kiln_error *err)
{
    vertex vertices[6 * 4] = { 0 };
    uint32_t indices[6 * 6];
    for (uint32_t i = 0; i < KILN_LENGTH(vertices); i++) {
        const uint32_t axis = i / 8, across = (axis + 1) % 3, up = (axis + 2) % 3;
        const float side = i & 4 ? -1 : 1;
        vertices[i].normal[axis] = side;
        vertices[i].position[axis] = side * edges[axis] / 2;
        vertices[i].position[across] = (i & 1 ? side : -side) * edges[across] / 2;
        vertices[i].position[up] = (i & 2 ? edges[up] : -edges[up]) / 2;
    }
    bench_grid_indices(1, 1, indices);
    for (uint32_t i = 6; i < KILN_LENGTH(indices); i++)
        indices[i] = indices[i - 6] + 4;
    const kiln_mesh_desc desc = describe(vertices, KILN_LENGTH(vertices), indices, KILN_LENGTH(indices));
    return kiln_mesh_create(client, &desc, out, err);
}

/* u goes once along the ring and v once round its rope, which has three strands. The radius is 1. */
static void ring_point(float u, float v, float point[3])
{
    const float along = BENCH_TURN_RAD * u, around = BENCH_TURN_RAD * v;
    const float thickness = 0.29F + 0.04F * cosf(3 * around + 6 * along);
    const float reach = 0.67F + thickness * cosf(around);
    point[0] = reach * cosf(along);
    point[1] = reach * sinf(along);
    point[2] = thickness * sinf(around);
}

static vertex ring_vertex(float radius, float u, float v)
{
    const float step = 1e-3F;
    vertex result = { .uv = { u, v } };
    vec3 along, around;
    ring_point(u, v, result.position);
    ring_point(u + step, v, along);
    ring_point(u, v + step, around);
    glm_vec3_sub(along, result.position, along);
    glm_vec3_sub(around, result.position, around);
    glm_vec3_crossn(along, around, result.normal);
    glm_vec3_scale(result.position, radius, result.position);
    return result;
}

kiln_status bench_ring_create(kiln_client *client, float radius, uint32_t triangles, kiln_mesh *out,
                              kiln_error *err)
{
    /* About two and a half times as many columns as rows makes the cells square. */
    const uint32_t rows = (uint32_t)fmax(3, round(sqrt(triangles / 5.0)));
    const uint32_t columns = (triangles + rows) / (2 * rows);
    const uint32_t vertex_count = (columns + 1) * (rows + 1), index_count = 6 * columns * rows;
    vertex *vertices = malloc(vertex_count * sizeof *vertices + index_count * sizeof(uint32_t));
    if (!vertices)
        return kiln_fail_memory(err);
    uint32_t *indices = (uint32_t *)(vertices + vertex_count);
    for (uint32_t y = 0; y <= rows; y++)
        for (uint32_t x = 0; x <= columns; x++)
            vertices[y * (columns + 1) + x] = ring_vertex(radius, (float)x / columns, (float)y / rows);
    bench_grid_indices(columns, rows, indices);
    kiln_mesh_desc desc = describe(vertices, vertex_count, indices, index_count);
    desc.uv0 = vertices->uv;
    const kiln_status status = kiln_mesh_create(client, &desc, out, err);
    free(vertices);
    return status;
}

kiln_status bench_matt_model(kiln_client *client, kiln_mesh mesh, const float color[3], kiln_model *out,
                             kiln_error *err)
{
    const kiln_material_desc *desc =
        KILN_DESC(kiln_material_desc, .base_color = { color[0], color[1], color[2], 1 }, .roughness = 1);
    kiln_material material;
    KILN_TRY(kiln_material_create(client, desc, &material, err));
    return kiln_model_from_mesh(client, mesh, material, out, err);
}

kiln_status bench_matt_models(kiln_client *client, kiln_mesh mesh, uint32_t count, kiln_model *out,
                              kiln_error *err)
{
    for (uint32_t i = 0; i < count; i++) {
        float color[3];
        bench_color(i, color);
        KILN_TRY(bench_matt_model(client, mesh, color, &out[i], err));
    }
    return KILN_OK;
}
