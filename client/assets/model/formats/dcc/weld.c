/* weld.c: a submesh's corners become the vertices of a mesh. */
#include "weld.h"

#include "colors.h"
#include "material.h"
#include "mesh.h"
#include "vectors.h"

#include <meshoptimizer.h>
#include <stdlib.h>

/* What is missing or not finite is left as it is. */
static void load(const kiln_attribute *attribute, uint32_t corner, size_t width, float *out)
{
    const size_t item = attribute->count ? kiln_attribute_index(attribute, corner) : 0;
    for (size_t i = 0; item < attribute->count && i < width; i++) {
        const float value = (float)attribute->values[item * attribute->stride + i];
        out[i] = isfinite(value) ? value : out[i];
    }
}

static const kiln_attribute *uv_set_for(const kiln_submesh *submesh, uint32_t material, uint32_t set)
{
    static const kiln_attribute absent = { 0 };
    const kiln_builder_material *shading =
        kiln_builder_material_at(submesh->points->arena->builder, material);
    if (set >= shading->uv_count || !submesh->uv_set_count)
        return &absent;
    return &submesh->uv_sets[shading->uv_sources[set] < submesh->uv_set_count ? shading->uv_sources[set] : 0];
}

/* Corners that agree in all of this share a vertex. */
typedef struct {
    float position[3], normal[3], color[3], uvs[2][2];
    uint32_t moving_point; /* 0 unless the points are skinned or morphed */
} corner_key;

/* Gives the mesh its indices. The result, which the caller frees, has a corner for each vertex. */
static uint32_t *weld(const kiln_submesh *submesh, const kiln_index_array *list, const kiln_attribute *uvs[2],
                      kiln_mesh_desc *mesh, uint32_t *count)
{
    kiln_builder *builder = submesh->points->arena->builder;
    const uint32_t *corners = list->items;
    const size_t corner_count = list->count;
    uint32_t *indices = kiln_builder_alloc(builder, corner_count, sizeof *indices);
    corner_key *keys = kiln_builder_scratch(builder, corner_count, sizeof *keys);
    if (!keys)
        return NULL;
    for (size_t i = 0; i < corner_count; i++) {
        const uint32_t point = kiln_attribute_index(&submesh->positions, corners[i]);
        memcpy(keys[i].position, mesh->positions + (size_t)3 * point, sizeof keys[i].position);
        load(&submesh->normals, corners[i], 3, keys[i].normal);
        load(&submesh->colors, corners[i], 3, keys[i].color);
        load(uvs[0], corners[i], 2, keys[i].uvs[0]);
        load(uvs[1], corners[i], 2, keys[i].uvs[1]);
        keys[i].moving_point = mesh->bones0 || mesh->morph_count ? point : 0;
    }
    *count = meshopt_generateVertexRemap(indices, NULL, corner_count, keys, corner_count, sizeof *keys);
    free(keys);
    uint32_t *chosen = kiln_builder_scratch(builder, *count, sizeof *chosen);
    for (size_t i = 0; chosen && i < corner_count; i++)
        chosen[indices[i]] = corners[i];
    mesh->indices = indices;
    mesh->index_count = corner_count;
    return chosen;
}

/* The vertices of a mesh that is being made, as one corner for each. */
typedef struct {
    kiln_builder *builder;
    const uint32_t *corners;
    size_t count;
} vertices;

static void gather_points(vertices v, const kiln_submesh *submesh, vec3s nudge, kiln_mesh_desc *mesh)
{
    uint32_t *points = kiln_builder_scratch(v.builder, v.count, sizeof *points);
    for (size_t i = 0; points && i < v.count; i++)
        points[i] = kiln_attribute_index(&submesh->positions, v.corners[i]);
    if (points)
        kiln_mesh_gather(v.builder, mesh, points, v.count);
    free(points);
    for (size_t i = 0; kiln_builder_ok(v.builder) && i < 3 * v.count; i++)
        ((float *)mesh->positions)[i] += nudge.raw[i % 3];
}

static const float *gather_normals(vertices v, const kiln_attribute *normals)
{
    float *out = normals->count ? kiln_builder_alloc(v.builder, v.count, sizeof(vec3)) : NULL;
    for (size_t i = 0; out && i < v.count; i++)
        load(normals, v.corners[i], 3, out + 3 * i);
    return out && !kiln_all_zero(out, 3 * v.count) ? out : NULL;
}

/* These formats have v pointing up. */
static const float *gather_uvs(vertices v, const kiln_attribute *uvs)
{
    vec2 *out = uvs->count ? kiln_builder_alloc(v.builder, v.count, sizeof *out) : NULL;
    for (size_t i = 0; out && i < v.count; i++) {
        load(uvs, v.corners[i], 2, out[i]);
        out[i][1] = 1 - out[i][1];
    }
    return (const float *)out;
}

static const float *gather_colors(vertices v, const kiln_attribute *colors, float scale)
{
    vec4 *out = colors->count ? kiln_builder_alloc(v.builder, v.count, sizeof *out) : NULL;
    for (size_t i = 0; out && i < v.count; i++) {
        glm_vec4_one(out[i]);
        load(colors, v.corners[i], 3, out[i]);
    }
    if (out)
        kiln_colors_decode(*out, v.count, scale);
    return (const float *)out;
}

static const float *gather_morph_normals(vertices v, const kiln_submesh *submesh, const kiln_mesh_desc *mesh)
{
    if (!submesh->morph_normals || !mesh->normals)
        return NULL;
    float *out = kiln_builder_alloc(v.builder, v.count * mesh->morph_count, sizeof(vec3));
    for (size_t m = 0; out && m < mesh->morph_count; m++)
        for (size_t i = 0; i < v.count; i++) {
            const vec3s base = kiln_vec3_load(mesh->normals, i);
            vec3s normal = { 0 };
            load(&submesh->morph_normals[m], v.corners[i], 3, normal.raw);
            if (kiln_all_zero(normal.raw, 3))
                continue;
            normal = submesh->adds_morph_normals ? glms_vec3_add(base, normal) : normal;
            kiln_vec3_store(out, m * v.count + i, glms_vec3_sub(glms_vec3_normalize(normal), base));
        }
    return out;
}

uint32_t kiln_submesh_add_mesh(const kiln_submesh *submesh, kiln_primitive primitive, uint32_t material,
                               vec3s nudge)
{
    kiln_builder *builder = submesh->points->arena->builder;
    const kiln_attribute *uvs[2] = { uv_set_for(submesh, material, 0), uv_set_for(submesh, material, 1) };
    kiln_mesh_desc mesh = submesh->points->desc;
    uint32_t count = 0, *corners = weld(submesh, submesh->corners[primitive], uvs, &mesh, &count);
    if (!corners)
        return 0;
    const vertices v = { builder, corners, count };
    gather_points(v, submesh, nudge, &mesh);
    mesh.primitive = primitive;
    mesh.normals = gather_normals(v, &submesh->normals);
    mesh.morph_normals = gather_morph_normals(v, submesh, &mesh);
    mesh.colors = gather_colors(v, &submesh->colors, submesh->color_scale);
    mesh.uv0 = gather_uvs(v, uvs[0]);
    mesh.uv1 = gather_uvs(v, uvs[1]);
    free(corners);
    return kiln_builder_add_mesh(builder, mesh, material);
}
