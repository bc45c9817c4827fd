/* mesh.c: a node's mesh becomes parts, one for each primitive. */
#include "model/mesh.h"

#include "json.h"
#include "model/material.h"
#include "primitive.h"

/* What a node does to its mesh. */
typedef struct {
    const char *name;
    const json_t *weighted;
    const kiln_gltf_skin *skin;
    uint32_t place;
} mesh_use;

/* Reads only the arrays that the material will use. */
static kiln_mesh_desc read_arrays(const kiln_gltf_primitive *primitive, const kiln_form_material *material)
{
    kiln_mesh_desc mesh = { .vertex_count = primitive->vertex_count };
    mesh.positions = kiln_gltf_attribute(primitive, "POSITION", 3);
    mesh.colors = kiln_gltf_attribute(primitive, "COLOR_0", 4);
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

static void add_primitive(const kiln_gltf_primitive *primitive, const mesh_use *use)
{
    kiln_gltf *gltf = primitive->gltf;
    const uint32_t material = kiln_gltf_material(gltf, primitive->json);
    if (!material)
        return;
    const kiln_form_material *look = kiln_form_material_at(gltf->form, material);
    kiln_mesh_desc mesh = read_arrays(primitive, look);
    if (!mesh.positions) /* glTF allows that, and draws nothing */
        return;
    mesh.label = use->name;
    kiln_gltf_read_topology(primitive, &mesh);
    kiln_gltf_apply_morphs(primitive, use->weighted, look->uv_sources, &mesh);
    if (use->skin)
        kiln_gltf_apply_skin(primitive, use->skin, kiln_form_world(gltf->form, use->place), &mesh);
    if (!kiln_gltf_ok(gltf))
        return;
    const uint32_t added = kiln_form_add_mesh(gltf->form, mesh, material);
    kiln_gltf_blame(gltf, primitive->json);
    kiln_form_add_part(gltf->form, added, material, use->skin ? 0 : use->place);
}

static void add_primitives(kiln_gltf *gltf, const json_t *mesh, const mesh_use *use)
{
    const json_t *list = kiln_gltf_array(gltf, kiln_gltf_require(gltf, mesh, "primitives"), "primitives");
    for (size_t i = 0; i < json_array_size(list) && kiln_gltf_ok(gltf); i++) {
        kiln_gltf_primitive primitive;
        kiln_gltf_primitive_init(&primitive, gltf, kiln_gltf_object_at(gltf, list, i));
        add_primitive(&primitive, use);
        kiln_gltf_primitive_finish(&primitive);
    }
}

kiln_form_parts kiln_gltf_add_mesh(kiln_gltf *gltf, const json_t *node, uint32_t place,
                                   const kiln_gltf_skin *skin)
{
    const kiln_gltf_item mesh = kiln_gltf_ref(gltf, node, "mesh", KILN_GLTF_MESHES);
    const bool has_own_weights = kiln_gltf_array(gltf, node, "weights");
    if (!mesh.json)
        return (kiln_form_parts){ 0 };
    const bool is_shared = !skin && !has_own_weights;
    if (is_shared && mesh.made->parts.end) {
        kiln_form_repeat_parts(gltf->form, mesh.made->parts, place);
        return mesh.made->parts;
    }
    const mesh_use use = { kiln_gltf_string(gltf, mesh.json, "name", NULL),
                           has_own_weights ? node : mesh.json, skin, place };
    kiln_form_parts parts = { .first = KILN_COUNT(kiln_part, &gltf->form->parts) };
    add_primitives(gltf, mesh.json, &use);
    parts.end = KILN_COUNT(kiln_part, &gltf->form->parts);
    if (is_shared)
        mesh.made->parts = parts;
    return parts;
}
