#include "appearance.h"

#include "material.h"
#include "mesh.h"
#include "vectors.h"

/* Two layers that are seen through darken each other, even if they are the same. */
static bool materials_match(const kiln_builder *builder, const kiln_part *a, const kiln_part *b)
{
    kiln_material_desc descs[2];
    memcpy(&descs[0], &kiln_builder_material_at(builder, a->material.id)->desc, sizeof *descs);
    memcpy(&descs[1], &kiln_builder_material_at(builder, b->material.id)->desc, sizeof *descs);
    descs[1].label = descs[0].label;
    descs[1].flags |= descs[0].flags & KILN_MATERIAL_DOUBLE_SIDED;
    return descs[0].alpha_mode != KILN_ALPHA_BLEND &&
           memcmp((char *)&descs[0], (char *)&descs[1], sizeof *descs) == 0;
}

/* Its triangles are laid over each other in the file's order, and never fight. Only its map makes it clear.
 */
static bool is_decal(const kiln_builder *builder, const kiln_part *part)
{
    const kiln_material_desc *shading = &kiln_builder_material_at(builder, part->material.id)->desc;
    return shading->alpha_mode == KILN_ALPHA_BLEND && shading->base_color[3] == 1 &&
           shading->base_color_map.texture.id;
}

static bool values_match(const float *a, const float *b, const uint32_t vertices[2], size_t width)
{
    for (size_t i = 0; a && b && i < width; i++)
        if (a[vertices[0] * width + i] != b[vertices[1] * width + i])
            return false;
    return !a == !b;
}

static vec3s shading_normal(const kiln_mesh_desc *mesh, uint32_t vertex,
                            const kiln_duplicate_candidate *triangle)
{
    return mesh->normals ? glms_vec3_normalize(kiln_vec3_load(mesh->normals, vertex)) : triangle->normal;
}

kiln_duplicate_action kiln_duplicates_compare(const kiln_builder *builder, kiln_duplicate_corner own,
                                              kiln_duplicate_corner duplicate)
{
    const kiln_mesh_desc *a = &kiln_builder_mesh_at(builder, own.part->mesh.id)->desc;
    const kiln_mesh_desc *b = &kiln_builder_mesh_at(builder, duplicate.part->mesh.id)->desc;
    const uint32_t vertices[2] = { kiln_mesh_vertex(a, (size_t)3 * own.triangle->triangle + own.corner),
                                   kiln_mesh_vertex(b, (size_t)3 * duplicate.triangle->triangle +
                                                           duplicate.corner) };
    if (own.part == duplicate.part && is_decal(builder, own.part))
        return KILN_DUPLICATE_KEEP;
    if (!materials_match(builder, own.part, duplicate.part) ||
        !values_match(a->colors, b->colors, vertices, 4) || !values_match(a->uv0, b->uv0, vertices, 2) ||
        !values_match(a->uv1, b->uv1, vertices, 2))
        return KILN_DUPLICATE_FRONT_ONLY;
    /* A back is shaded with its normal reversed. */
    const vec3s normal = shading_normal(a, vertices[0], own.triangle);
    if (glms_vec3_dot(normal, shading_normal(b, vertices[1], duplicate.triangle)) < -0.9F)
        return KILN_DUPLICATE_KEEP;
    if (own.part != duplicate.part || !values_match(a->normals, b->normals, vertices, 3))
        return KILN_DUPLICATE_FRONT_ONLY;
    return glms_vec3_dot(normal, own.triangle->normal) < 0 ? KILN_DUPLICATE_DROP : KILN_DUPLICATE_KEEP;
}
