/* mesh.c: a node's mesh becomes parts, one for each primitive. */
#include "mesh.h"

#include "json.h"
#include "material.h"
#include "motion.h"
#include "primitive.h"

#include <stdlib.h>

/* What a node does to its mesh. */
typedef struct {
    const char *name;
    kiln_part part;
    uint32_t joint_count;
    bool is_own; /* its weights are baked in, so no other node can share it */
} mesh_use;

/* Reads only the arrays that the material will use. */
static kiln_mesh_desc read_arrays(const kiln_gltf_primitive *primitive, const kiln_builder_material *material,
                                  bool ignores_colors)
{
    kiln_mesh_desc mesh = { .vertex_count = primitive->vertex_count };
    mesh.positions = kiln_gltf_attribute(primitive, "POSITION", 3);
    mesh.colors = ignores_colors ? NULL : kiln_gltf_attribute(primitive, "COLOR_0", 4);
    if (material->desc.shading != KILN_SHADING_UNLIT)
        mesh.normals = kiln_gltf_attribute(primitive, "NORMAL", 3);
    if (mesh.normals && kiln_material_tangent_map(&material->desc))
        mesh.tangents = kiln_gltf_attribute(primitive, "TANGENT", 4);
    for (uint32_t set = 0; set < material->uv_count; set++) {
        const kiln_gltf_name name = kiln_gltf_set_name("TEXCOORD", material->uv_sources[set]);
        *(set ? &mesh.uv1 : &mesh.uv0) = kiln_gltf_attribute(primitive, name.text, 2);
    }
    return mesh;
}

static void add_primitive(const kiln_gltf_primitive *primitive, mesh_use *use)
{
    kiln_gltf *gltf = primitive->gltf;
    kiln_gltf_made *made = kiln_gltf_material(gltf, primitive->json);
    const uint32_t material = made->material.number;
    if (!material)
        return;
    const kiln_builder_material *shading = kiln_builder_material_at(gltf->builder, material);
    kiln_mesh_desc mesh = read_arrays(primitive, shading, made->material.ignores_colors);
    if (!mesh.positions) /* glTF allows that, and draws nothing */
        return;
    mesh.label = use->name;
    kiln_gltf_read_topology(primitive, &mesh);
    use->is_own |= kiln_gltf_read_morphs(primitive, use->part.first_morph, shading->uv_sources, &mesh);
    if (use->joint_count)
        kiln_gltf_read_influences(primitive, use->joint_count, &mesh);
    if (!kiln_gltf_ok(gltf))
        return;
    use->part.material.id = material;
    use->part.mesh.id = kiln_builder_add_mesh(gltf->builder, mesh, material);
    kiln_gltf_prefix_error(gltf, primitive->json);
    kiln_builder_add_moving_part(gltf->builder, use->part);
    if (use->part.mesh.id)
        made->material.part = gltf->builder->parts.count;
}

static void add_primitives(kiln_gltf *gltf, const json_t *mesh, mesh_use *use)
{
    const json_t *list = kiln_gltf_array(gltf, kiln_gltf_require(gltf, mesh, "primitives"), "primitives");
    for (size_t i = 0; i < json_array_size(list) && kiln_gltf_ok(gltf); i++) {
        kiln_gltf_primitive primitive;
        kiln_gltf_primitive_init(&primitive, gltf, kiln_gltf_object_at(gltf, list, i));
        add_primitive(&primitive, use);
        kiln_gltf_primitive_finish(&primitive);
    }
}

kiln_builder_parts kiln_gltf_add_mesh(kiln_gltf *gltf, const json_t *node, kiln_part use,
                                      uint32_t joint_count)
{
    const kiln_gltf_item mesh = kiln_gltf_ref(gltf, node, "mesh", KILN_GLTF_MESHES);
    if (!mesh.json || !kiln_gltf_ok(gltf))
        return (kiln_builder_parts){ 0 };
    if (mesh.made->mesh.parts.end && mesh.made->mesh.joint_count == joint_count) {
        kiln_builder_repeat_parts(gltf->builder, mesh.made->mesh.parts, use);
        return mesh.made->mesh.parts;
    }
    mesh_use reading = { kiln_gltf_string(gltf, mesh.json, "name", NULL), use, joint_count, false };
    kiln_builder_parts parts = { .first = gltf->builder->parts.count };
    add_primitives(gltf, mesh.json, &reading);
    parts.end = gltf->builder->parts.count;
    if (!reading.is_own) {
        mesh.made->mesh.parts = parts;
        mesh.made->mesh.joint_count = joint_count;
    }
    return parts;
}

static size_t count_targets(kiln_gltf *gltf, const json_t *mesh)
{
    const json_t *primitives = kiln_gltf_array(gltf, mesh, "primitives");
    size_t most = 0;
    for (size_t i = 0; i < json_array_size(primitives); i++) {
        const json_t *targets = kiln_gltf_array(gltf, kiln_gltf_object_at(gltf, primitives, i), "targets");
        most = KILN_MAX(most, json_array_size(targets));
    }
    return most;
}

void kiln_gltf_add_morphs(kiln_gltf *gltf, kiln_gltf_item node)
{
    const json_t *mesh = kiln_gltf_ref(gltf, node.json, "mesh", KILN_GLTF_MESHES).json;
    const size_t count = count_targets(gltf, mesh);
    float *weights = count ? kiln_builder_scratch(gltf->builder, count, sizeof *weights) : NULL;
    if (!weights)
        return;
    if (!kiln_gltf_numbers(gltf, node.json, "weights", count, weights))
        kiln_gltf_numbers(gltf, mesh, "weights", count, weights);
    /* The names are only a custom, and extras may hold anything. */
    const json_t *names = json_object_get(json_object_get(mesh, "extras"), "targetNames");
    node.made->node.first_morph = gltf->builder->morphs.count + 1;
    node.made->node.morph_count = count;
    for (size_t i = 0; i < count; i++)
        kiln_builder_add_morph(gltf->builder, json_string_value(json_array_get(names, i)), weights[i]);
    free(weights);
}
