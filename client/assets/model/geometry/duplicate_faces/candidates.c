/* candidates.c: a table, indexed by a hash of a grid's cell, notes which ways the triangles there face. */
#include "candidates.h"

#include "grid.h"
#include "mesh.h"
#include "vectors.h"

#include <float.h>
#include <stdlib.h>

enum { SLOTS_PER_VERTEX = 2 };

/* Ways are a bit for each of +x, +y, +z, -x, -y and -z. */
typedef struct {
    kiln_builder *builder;
    kiln_duplicate_grid grid;
    uint8_t *table;
    uint32_t table_size;
    uint8_t *ways;  /* for each vertex of a part, and then of the next */
    uint8_t *backs; /* for each triangle likewise: the way that its back faces most */
} filter;

static uint8_t *slot_of(filter f, uint64_t cell)
{
    return &f.table[(cell >> 32) * f.table_size >> 32];
}

static inline unsigned ways_past(const vec3 area, float least)
{
    return (area[0] >= least) | (area[1] >= least) << 1 | (area[2] >= least) << 2 | (-area[0] >= least) << 3 |
           (-area[1] >= least) << 4 | (-area[2] >= least) << 5;
}

/* Every model pays for this loop, so it has no branches, and leaves the table to a shorter one. */
static void note_mesh(filter f, kiln_mesh_desc mesh)
{
    for (size_t t = 0; t < kiln_mesh_corners(&mesh) / 3; t++) {
        const size_t i = kiln_mesh_vertex(&mesh, 3 * t), j = kiln_mesh_vertex(&mesh, 3 * t + 1),
                     k = kiln_mesh_vertex(&mesh, 3 * t + 2);
        const float *a = mesh.positions + 3 * i, *b = mesh.positions + 3 * j, *c = mesh.positions + 3 * k;
        const vec3 u = { b[0] - a[0], b[1] - a[1], b[2] - a[2] },
                   v = { c[0] - a[0], c[1] - a[1], c[2] - a[2] };
        const vec3 area = { u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0] };
        const float most = glm_max(glm_max(fabsf(area[0]), fabsf(area[1])), glm_max(fabsf(area[2]), FLT_MIN));
        const uint8_t fronts = ways_past(area, most / 2), foremost = ways_past(area, most);
        f.backs[t] = foremost >> 3 | (foremost & 7) << 3;
        f.ways[i] |= fronts;
        f.ways[j] |= fronts;
        f.ways[k] |= fronts;
    }
    for (size_t i = 0; i < mesh.vertex_count; i++) {
        uint64_t cells[KILN_DUPLICATE_MOST_CELLS];
        for (size_t near = kiln_duplicate_grid_cells_near(&f.grid, mesh.positions + 3 * i, cells);
             near-- > 0;)
            *slot_of(f, cells[near]) |= f.ways[i];
    }
}

static void list_mesh(filter f, const kiln_mesh_desc *mesh, uint32_t part,
                      kiln_duplicate_candidate_array *candidates)
{
    for (size_t i = 0; i < mesh->vertex_count; i++)
        f.ways[i] = *slot_of(f, kiln_duplicate_grid_cell(&f.grid, mesh->positions + 3 * i));
    for (size_t t = 0; t < kiln_mesh_corners(mesh) / 3; t++) {
        uint8_t common = f.backs[t];
        for (size_t i = 0; i < 3; i++)
            common &= f.ways[kiln_mesh_vertex(mesh, 3 * t + i)];
        if (!common)
            continue;
        kiln_duplicate_candidate s = { .part = part, .triangle = t };
        kiln_mesh_load_triangle(mesh, t, s.corners);
        s.normal = kiln_triangle_normal(s.corners);
        if (!kiln_all_zero(s.normal.raw, 3))
            kiln_builder_append(f.builder, candidates, &s, 1);
    }
}

/* The first pass fills the table, and the second, which has `candidates`, reads it. */
static void pass_over(filter f, const kiln_part *parts, size_t count,
                      kiln_duplicate_candidate_array *candidates)
{
    for (uint32_t part = 0; part < count; part++) {
        const kiln_mesh_desc *mesh = &kiln_builder_mesh_at(f.builder, parts[part].mesh.id)->desc;
        if (candidates)
            list_mesh(f, mesh, part, candidates);
        else
            note_mesh(f, *mesh);
        f.ways += mesh->vertex_count;
        f.backs += kiln_mesh_corners(mesh) / 3;
    }
}

void kiln_duplicates_list_candidates(kiln_builder *builder, const kiln_part *parts, size_t count,
                                     kiln_duplicate_candidate_array *candidates)
{
    size_t vertices = 0, triangles = 0;
    for (size_t i = 0; i < count; i++) {
        vertices += kiln_builder_mesh_at(builder, parts[i].mesh.id)->desc.vertex_count;
        triangles += kiln_mesh_corners(&kiln_builder_mesh_at(builder, parts[i].mesh.id)->desc) / 3;
    }
    filter f = { builder, kiln_duplicate_grid_around(builder, parts, count),
                 .table_size = KILN_MIN(vertices * SLOTS_PER_VERTEX, UINT32_MAX) };
    f.table = kiln_builder_scratch(builder, f.table_size, sizeof *f.table);
    f.ways = kiln_builder_scratch(builder, vertices, sizeof *f.ways);
    f.backs = kiln_builder_scratch(builder, triangles, sizeof *f.backs);
    if (f.table && f.ways && f.backs) {
        pass_over(f, parts, count, NULL);
        pass_over(f, parts, count, candidates);
    }
    free(f.table);
    free(f.ways);
    free(f.backs);
}
