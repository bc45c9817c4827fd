/* mesh.h: the builder's meshes. Here a kiln_mesh_desc always has packed arrays. Meshes may share them,
 * so a change makes new arrays and never writes to the old ones. */
#pragma once

#include "builder.h"
#include "schema.h"
#include "vectors.h"

/* A corner is a place in the list of primitives. */
static inline uint32_t kiln_mesh_corners(const kiln_mesh_desc *mesh)
{
    return mesh->indices ? mesh->index_count : mesh->vertex_count;
}

static inline uint32_t kiln_mesh_vertex(const kiln_mesh_desc *mesh, size_t corner)
{
    return mesh->indices ? mesh->indices[corner] : corner;
}

static inline void kiln_mesh_load_triangle(const kiln_mesh_desc *mesh, size_t triangle, vec3s out[3])
{
    for (size_t i = 0; i < 3; i++)
        out[i] = kiln_vec3_load(mesh->positions, kiln_mesh_vertex(mesh, 3 * triangle + i));
}

/* Of length 1, out of the front; zero if the triangle has no area. */
static inline vec3s kiln_triangle_normal(const vec3s p[3])
{
    const vec3s area = glms_vec3_cross(glms_vec3_sub(p[1], p[0]), glms_vec3_sub(p[2], p[0]));
    const float length = glms_vec3_norm(area);
    return isnormal(length) ? glms_vec3_scale(area, 1 / length) : glms_vec3_zero();
}

/* Its high bits are the best mixed. */
static inline uint64_t kiln_hash_position(const float position[3])
{
    uint64_t hash = 0;
    for (int i = 0; i < 3; i++) {
        const union {
            float value;
            uint32_t bits;
        } number = { position[i] + 0.0F }; /* -0 becomes 0 */
        hash = ((hash ^ hash >> 32) + number.bits + 1) * 0x9E3779B97F4A7C15;
    }
    return hash;
}

/* Makes vertex i a copy of the old vertex sources[i]. The indices are the caller's to change. */
void kiln_mesh_gather(kiln_builder *builder, kiln_mesh_desc *mesh, const uint32_t *sources, uint32_t count);

/* For each vertex, a number below *groups that it shares with the drawn vertices equal to it. Free it. */
uint32_t *kiln_mesh_group_equal(kiln_builder *builder, kiln_mesh_desc mesh, uint32_t *groups);

/* Joins the equal vertices of a mesh of triangles. Every array is then new, and the builder's. */
void kiln_mesh_weld(kiln_builder *builder, kiln_mesh_desc *mesh);

/* Drops the vertices of a mesh with no indices whose positions are not finite: a scanner writes NaN where it
 * saw nothing. Every array is then new, and the builder's. */
void kiln_mesh_keep_finite(kiln_builder *builder, kiln_mesh_desc *mesh);

/* Checks the mesh, drops the vertices that it does not draw and the arrays that the material does not read,
 * and makes tangents if they are needed. A mesh that draws nothing gives 0. */
uint32_t kiln_builder_add_mesh(kiln_builder *builder, kiln_mesh_desc mesh, uint32_t material);
