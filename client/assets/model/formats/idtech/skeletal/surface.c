#include "surface.h"

#include "game/texture.h"
#include "material.h"
#include "mesh.h"
#include "vectors.h"

#include <stdio.h>
#include <stdlib.h>

#define SHININESS 32.0F

bool kiln_surface_check(kiln_builder *builder, const kiln_skeletal_surface *surface, uint32_t vertex_count)
{
    for (size_t i = 0; kiln_builder_ok(builder) && i < (size_t)3 * surface->triangle_count; i++)
        if (surface->indices[i] >= vertex_count)
            kiln_builder_fail(builder, KILN_ERR_FILE,
                              "triangle %zu of mesh \"%s\" names vertex %u, but there are only %u", i / 3,
                              surface->name, surface->indices[i], vertex_count);
    return kiln_builder_ok(builder);
}

void kiln_surface_check_count(kiln_builder *builder, uint64_t count)
{
    if (count > KILN_SKELETAL_MAX_SURFACES)
        kiln_builder_fail(builder, KILN_ERR_LIMIT, "it has more than %d meshes", KILN_SKELETAL_MAX_SURFACES);
}

/* Out of the front of the corner's triangle, and as long as its angle there. */
static vec3s corner_normal(const float *positions, size_t corner)
{
    const size_t first = corner - corner % 3;
    const vec3s here = kiln_vec3_load(positions, corner);
    const vec3s next = glms_vec3_sub(kiln_vec3_load(positions, first + (corner + 1) % 3), here);
    const vec3s last = glms_vec3_sub(kiln_vec3_load(positions, first + (corner + 2) % 3), here);
    const vec3s out = glms_vec3_cross(last, next);
    const float area = glms_vec3_norm(out);
    return isnormal(area) ? glms_vec3_scale(out, atan2f(area, glms_vec3_dot(next, last)) / area)
                          : glms_vec3_zero();
}

void kiln_surface_smooth(kiln_builder *builder, const kiln_skeletal_surface *surface, const float *positions,
                         float *normals)
{
    const uint32_t corners = 3 * surface->triangle_count;
    float *points = corners ? kiln_builder_scratch(builder, corners, sizeof(vec3s)) : NULL;
    if (!points)
        return;
    for (size_t i = 0; i < corners; i++) /* adding 0 makes -0 equal to it, bit for bit */
        kiln_vec3_store(points, i, glms_vec3_adds(kiln_vec3_load(positions, surface->indices[i]), 0));
    uint32_t places = 0;
    uint32_t *place = kiln_mesh_group_equal(
        builder, (kiln_mesh_desc){ .vertex_count = corners, .positions = points }, &places);
    vec3s *sums = kiln_builder_scratch(builder, places, sizeof *sums);
    for (size_t i = 0; sums && i < corners; i++)
        sums[place[i]] = glms_vec3_add(sums[place[i]], corner_normal(points, i));
    for (size_t i = 0; sums && i < corners; i++) {
        const bool cancels = glms_vec3_norm(sums[place[i]]) < 1e-3F; /* as faces that are back to back do */
        kiln_vec3_store(normals, surface->indices[i],
                        glms_vec3_normalize(cancels ? corner_normal(points, i) : sums[place[i]]));
    }
    free(points);
    free(place);
    free(sums);
}

/* Doom 3 puts _d after the name of a colour map, and _local after that of a normal map. */
static kiln_material_desc describe_material(kiln_builder *builder, const char *name)
{
    char diffuse[512];
    snprintf(diffuse, sizeof diffuse, "%s_d", name);
    const bool is_suffixed = !kiln_game_image(builder, name, "") && kiln_game_image(builder, diffuse, "");
    kiln_material_desc material = kiln_game_material(builder, is_suffixed ? diffuse : name);
    material.label = name;
    if (material.shader.id)
        return material;

    uint32_t normals = kiln_game_image(builder, name, "_n");
    normals = normals ? normals : kiln_game_image(builder, name, "_local");
    material.normal_map.texture =
        kiln_builder_add_texture(builder, KILN_USAGE_NORMALS_GREEN_DOWN, normals, 0);
    const uint32_t highlights = kiln_game_image(builder, name, "_s");
    if (highlights) {
        material.shading = KILN_SHADING_PHONG;
        material.shininess = SHININESS;
        glm_vec3_one(material.specular_color);
        material.specular_color_map.texture =
            kiln_builder_add_texture(builder, KILN_USAGE_COLOR, highlights, 0);
    }
    return material;
}

/* 0 for one that draws nothing. */
static uint32_t find_material(kiln_builder *builder, const char *name)
{
    for (uint32_t i = builder->materials.count; i > 0; i--)
        if (strcasecmp(kiln_builder_material_at(builder, i)->desc.label, name) == 0)
            return i;
    const kiln_material_desc material = describe_material(builder, name);
    return material.base_color[3] > 0 ? kiln_builder_add_material(builder, material) : 0;
}

void kiln_surface_add(kiln_builder *builder, const kiln_skeletal_surface *surface, kiln_mesh_desc vertices,
                      uint32_t first_bone)
{
    if (!kiln_builder_ok(builder) || !surface->triangle_count)
        return;
    vertices.label = surface->name;
    vertices.indices = surface->indices;
    vertices.index_count = 3 * surface->triangle_count;
    const uint32_t material = find_material(builder, surface->material);
    const uint32_t mesh = material ? kiln_builder_add_mesh(builder, vertices, material) : 0;
    kiln_builder_add_moving_part(
        builder, (kiln_part){ .mesh = { mesh }, .material = { material }, .first_bone = first_bone });
}
