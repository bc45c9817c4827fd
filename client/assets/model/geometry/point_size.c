#include "point_size.h"

#include "spacing.h"

#include <stdlib.h>

/* Without colours or normals, a solid cloud would be a flat silhouette. Its far side stays brighter than the
 * default background. */
static const char darken_with_depth[] =
    "void vertex(inout Vertex v)\n"
    "{\n"
    "    vec3 back = normalize(kiln_camera[2].xyz * mat3(v.to_world));\n"
    "    float reach = length(half_size * back);\n"
    "    float depth = (reach - dot(v.position - centre, back)) / max(2.0 * reach, 1e-30);\n"
    "    v.color.rgb *= mix(0.22, 1.3, pow(clamp(1.0 - depth, 0.0, 1.0), 3.0));\n"
    "}\n";

/* What the parts of one material have. */
typedef struct {
    vec3s min, max; /* of those that are bare points, in their meshes' space */
    bool has_bare_points, has_more;
} material_use;

static void note_use(material_use *use, const kiln_builder_mesh *mesh)
{
    if (mesh->desc.primitive != KILN_PRIMITIVE_POINTS || mesh->desc.colors || mesh->desc.normals ||
        mesh->desc.uv0) {
        use->has_more = true;
        return;
    }
    use->min = use->has_bare_points ? glms_vec3_minv(use->min, mesh->min) : mesh->min;
    use->max = use->has_bare_points ? glms_vec3_maxv(use->max, mesh->max) : mesh->max;
    use->has_bare_points = true;
}

static void show_depth(kiln_builder *builder, kiln_material_desc *material, const material_use *use)
{
    const bool is_sized = material->point_size_px > 1 || material->point_size_m > 0;
    if (!is_sized || use->has_more || material->shading == KILN_SHADING_UNLIT || material->shader.id)
        return;
    const vec3s half = glms_vec3_scale(glms_vec3_sub(use->max, use->min), 0.5F),
                centre = glms_vec3_add(use->min, half);
    const kiln_param params[] = { { "centre", { centre.x, centre.y, centre.z }, .components = 3 },
                                  { "half_size", { half.x, half.y, half.z }, .components = 3 } };
    kiln_builder_set_shader(builder, material,
                            (kiln_shader_desc){ .params = params,
                                                .param_count = KILN_LENGTH(params),
                                                .vertex = darken_with_depth });
}

/* `diameters` has one for each mesh, which is found once however many parts show that. */
static float size_of(const kiln_builder *builder, const kiln_part *part, float size_m, float *diameters)
{
    if (size_m != 0) {
        const float scale = glms_vec3_max(glms_decompose_scalev(kiln_builder_world(builder, part->node)));
        return isnormal(size_m / scale) ? size_m / scale : size_m;
    }
    const kiln_mesh_desc *mesh = &kiln_builder_mesh_at(builder, part->mesh.id)->desc;
    float *diameter = &diameters[part->mesh.id - 1];
    if (*diameter == 0)
        *diameter = kiln_closing_diameter(mesh->positions, mesh->vertex_count);
    return *diameter;
}

void kiln_builder_size_points(kiln_builder *builder, float size_px, float size_m)
{
    material_use *uses = kiln_builder_scratch(builder, builder->materials.count, sizeof *uses);
    float *diameters = kiln_builder_scratch(builder, builder->meshes.count, sizeof *diameters);
    for (size_t i = 0; uses && diameters && i < builder->parts.count; i++) {
        const kiln_part *part = &builder->parts.items[i];
        const kiln_builder_mesh *mesh = kiln_builder_mesh_at(builder, part->mesh.id);
        kiln_material_desc *material = &builder->materials.items[part->material.id - 1].desc;
        note_use(&uses[part->material.id - 1], mesh);
        if (mesh->desc.primitive != KILN_PRIMITIVE_POINTS)
            continue;
        material->point_size_px = size_px;
        if (size_m != 0 || size_px == 0)
            material->point_size_m = fmaxf(material->point_size_m, size_of(builder, part, size_m, diameters));
    }
    for (size_t i = 0; uses && i < builder->materials.count; i++)
        show_depth(builder, &builder->materials.items[i].desc, &uses[i]);
    free(uses);
    free(diameters);
}
