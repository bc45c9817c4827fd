#include "tangents.h"

#include "mesh.h"
#include "vectors.h"

#include <stdlib.h>

/* Which way the bitangent points. A corner whose triangle has no area, in space or in the texture, has no
 * side. A vertex has the sides of all its corners. */
enum { PLAIN = 1, MIRRORED = 2, BOTH_SIDES = PLAIN | MIRRORED };

typedef struct {
    const kiln_mesh_desc *mesh;
    const float *uv;
    mat2s uv_transform;
    uint32_t *group;  /* equal vertices share their tangents, whether the file joins them or not */
    vec3s (*sums)[2]; /* for each group, on the plain and on the mirrored side */
    uint8_t *corner_sides, *vertex_sides;
} tangent_sums;

static vec3s unit_across(vec3s vector, vec3s normal)
{
    return glms_vec3_normalize(glms_vec3_sub(vector, glms_vec3_scale(normal, glms_vec3_dot(vector, normal))));
}

static vec2s uv_step(const tangent_sums *work, size_t from, size_t to)
{
    const vec2s step = { { work->uv[2 * to] - work->uv[2 * from],
                           work->uv[2 * to + 1] - work->uv[2 * from + 1] } };
    return glms_mat2_mulv(work->uv_transform, step);
}

/* Adds the direction in which u grows, weighted by the triangle's angle at this corner. */
static void add_corner(tangent_sums *work, size_t corner)
{
    const kiln_mesh_desc *mesh = work->mesh;
    const size_t first = corner - corner % 3;
    const uint32_t vertex = kiln_mesh_vertex(mesh, corner);
    vec3s edge[2];
    vec2s step[2];
    for (size_t i = 0; i < 2; i++) {
        const uint32_t other = kiln_mesh_vertex(mesh, first + (corner + i + 1) % 3);
        edge[i] =
            glms_vec3_sub(kiln_vec3_load(mesh->positions, other), kiln_vec3_load(mesh->positions, vertex));
        step[i] = uv_step(work, vertex, other);
    }
    const vec3s normal = glms_vec3_normalize(kiln_vec3_load(mesh->normals, vertex));
    const float uv_area = glms_vec2_cross(step[0], step[1]);
    const float area = glms_vec3_dot(glms_vec3_cross(edge[0], edge[1]), normal);
    const vec3s along_u =
        glms_vec3_sub(glms_vec3_scale(edge[0], step[1].y), glms_vec3_scale(edge[1], step[0].y));
    const float cosine = glms_vec3_dot(unit_across(edge[0], normal), unit_across(edge[1], normal));
    const float angle = acosf(glm_clamp(cosine, -1, 1));
    const vec3s share = glms_vec3_scale(unit_across(along_u, normal), copysignf(angle, uv_area));
    if (uv_area == 0 || area == 0 || kiln_count_finite(share.raw, 3) < 3)
        return;

    /* v grows downwards, so a texture that is not mirrored turns the other way from its triangle. */
    const uint8_t side = (uv_area > 0) == (area > 0) ? MIRRORED : PLAIN;
    vec3s *sum = &work->sums[work->group[vertex]][side == MIRRORED];
    *sum = glms_vec3_add(*sum, share);
    work->corner_sides[corner] = side;
    work->vertex_sides[vertex] |= side;
}

static void store_tangent(const tangent_sums *work, uint32_t vertex, bool mirrored, float tangent[4])
{
    vec3s direction = glms_vec3_normalize(work->sums[work->group[vertex]][mirrored]);
    const vec3s normal = glms_vec3_normalize(kiln_vec3_load(work->mesh->normals, vertex));
    if (kiln_all_zero(direction.raw, 3))
        direction = unit_across((vec3s){ { fabsf(normal.x) < 0.5F, fabsf(normal.x) >= 0.5F, 0 } }, normal);
    kiln_vec3_store(tangent, 0, direction);
    tangent[3] = mirrored ? -1 : 1;
}

/* Gives each vertex that has both sides a copy at the end, for its mirrored corners. */
static void split_seams(kiln_builder *builder, const tangent_sums *work, kiln_mesh_desc *mesh, uint32_t count)
{
    uint32_t *sources = kiln_builder_scratch(builder, count, sizeof *sources);
    uint32_t *copies = kiln_builder_scratch(builder, mesh->vertex_count, sizeof *copies);
    uint32_t *indices = kiln_builder_alloc(builder, mesh->index_count, sizeof *indices);
    if (sources && copies && indices) {
        for (uint32_t vertex = 0, next = mesh->vertex_count; vertex < mesh->vertex_count; vertex++) {
            copies[vertex] = work->vertex_sides[vertex] == BOTH_SIDES ? next++ : vertex;
            sources[vertex] = sources[copies[vertex]] = vertex;
        }
        for (size_t i = 0; i < mesh->index_count; i++)
            indices[i] = work->corner_sides[i] == MIRRORED ? copies[mesh->indices[i]] : mesh->indices[i];
        mesh->indices = indices;
        kiln_mesh_gather(builder, mesh, sources, count);
    }
    free(sources);
    free(copies);
}

static void store_tangents(kiln_builder *builder, const tangent_sums *work, kiln_mesh_desc *mesh)
{
    uint32_t count = mesh->vertex_count;
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++)
        count += work->vertex_sides[vertex] == BOTH_SIDES;
    float(*tangents)[4] = kiln_builder_alloc(builder, count, sizeof *tangents);
    if (!tangents)
        return;
    for (uint32_t vertex = 0, copy = mesh->vertex_count; vertex < mesh->vertex_count; vertex++) {
        store_tangent(work, vertex, work->vertex_sides[vertex] == MIRRORED, tangents[vertex]);
        if (work->vertex_sides[vertex] == BOTH_SIDES)
            store_tangent(work, vertex, true, tangents[copy++]);
    }
    if (count > mesh->vertex_count)
        split_seams(builder, work, mesh, count);
    mesh->tangents = (const float *)tangents;
}

void kiln_tangents_generate(kiln_builder *builder, kiln_mesh_desc *mesh, const kiln_map *map)
{
    tangent_sums work = { .mesh = mesh, .uv = map->uv_set ? mesh->uv1 : mesh->uv0 };
    if (mesh->primitive != KILN_PRIMITIVE_TRIANGLES || !mesh->normals || !work.uv)
        return;
    work.uv_transform = glms_mat2_identity();
    if (!kiln_all_zero(map->transform, 6))
        memcpy(&work.uv_transform, map->transform, sizeof work.uv_transform);

    kiln_mesh_desc compared = *mesh;
    compared.uv0 = work.uv;
    compared.uv1 = compared.colors = NULL;
    compared.morph_count = 0;
    uint32_t groups = 0;
    work.group = kiln_mesh_group_equal(builder, compared, &groups);
    work.sums = kiln_builder_scratch(builder, groups, sizeof *work.sums);
    work.corner_sides = kiln_builder_scratch(builder, kiln_mesh_corners(mesh), 1);
    work.vertex_sides = kiln_builder_scratch(builder, mesh->vertex_count, 1);
    if (work.group && work.sums && work.corner_sides && work.vertex_sides) {
        for (size_t corner = 0; corner < kiln_mesh_corners(mesh); corner++)
            add_corner(&work, corner);
        store_tangents(builder, &work, mesh);
    }
    free(work.group);
    free(work.sums);
    free(work.corner_sides);
    free(work.vertex_sides);
}
