/* deform.c: a primitive's morph targets and its skin. */
#include "accessor.h"
#include "json.h"
#include "motion.h"
#include "primitive.h"

#include <string.h>

/* The offsets of every target, one after another; NULL if none has the attribute. */
static const float *pack_offsets(const kiln_gltf_primitive *primitive, const json_t *targets,
                                 const char *name)
{
    kiln_gltf *gltf = primitive->gltf;
    const size_t count = primitive->vertex_count;
    float *packed = NULL;
    for (size_t t = 0; t < json_array_size(targets); t++) {
        const kiln_gltf_item accessor =
            kiln_gltf_ref(gltf, kiln_gltf_object_at(gltf, targets, t), name, KILN_GLTF_ACCESSORS);
        const float *offsets = kiln_gltf_floats(gltf, accessor, (kiln_gltf_shape){ 3, false, count });
        if (offsets && !packed)
            packed = kiln_builder_alloc(gltf->builder, json_array_size(targets) * count, sizeof(vec3));
        if (offsets && packed)
            memcpy(packed + 3 * t * count, offsets, count * sizeof(vec3));
    }
    return packed;
}

/* The builder cannot move colours or texture coordinates, so these keep the weights of rest. */
static bool bake(const kiln_gltf_primitive *primitive, const json_t *targets, uint32_t first_morph,
                 const char *name, const float **array, size_t width)
{
    kiln_gltf *gltf = primitive->gltf;
    const size_t count = primitive->vertex_count;
    float *moved = NULL;
    for (size_t t = 0; *array && t < json_array_size(targets); t++) {
        const kiln_gltf_item accessor =
            kiln_gltf_ref(gltf, kiln_gltf_object_at(gltf, targets, t), name, KILN_GLTF_ACCESSORS);
        const float *steps = kiln_gltf_floats(gltf, accessor, (kiln_gltf_shape){ width, width == 4, count });
        if (steps && !moved && (moved = kiln_builder_alloc(gltf->builder, count, width * sizeof *moved)))
            *array = memcpy(moved, *array, count * width * sizeof *moved);
        const bool has_three = strcmp(kiln_gltf_string(gltf, accessor.json, "type", ""), "VEC3") == 0;
        for (size_t i = 0; steps && moved && i < count; i++)
            for (size_t c = 0; c < (has_three ? 3 : width); c++)
                moved[i * width + c] +=
                    gltf->builder->weights.items[first_morph - 1 + t] * steps[i * width + c];
    }
    return moved;
}

bool kiln_gltf_read_morphs(const kiln_gltf_primitive *primitive, uint32_t first_morph,
                           const uint32_t uv_sources[2], kiln_mesh_desc *mesh)
{
    const json_t *targets = kiln_gltf_array(primitive->gltf, primitive->json, "targets");
    mesh->morph_count = json_array_size(targets);
    mesh->morph_positions = pack_offsets(primitive, targets, "POSITION");
    mesh->morph_normals = mesh->normals ? pack_offsets(primitive, targets, "NORMAL") : NULL;
    mesh->morph_tangents = mesh->tangents ? pack_offsets(primitive, targets, "TANGENT") : NULL;
    int baked = bake(primitive, targets, first_morph, "COLOR_0", &mesh->colors, 4);
    for (int set = 0; set < 2; set++)
        baked += bake(primitive, targets, first_morph, kiln_gltf_set_name("TEXCOORD", uv_sources[set]).text,
                      set ? &mesh->uv1 : &mesh->uv0, 2);
    return baked;
}

/* Adds one set of four influences a vertex, and begins the skin at the first. False if there is no such set.
 */
static bool add_set(const kiln_gltf_primitive *primitive, uint32_t joint_count, uint32_t set, kiln_skin *skin)
{
    const kiln_gltf_name joints_name = kiln_gltf_set_name("JOINTS", set);
    const float *joints = kiln_gltf_attribute(primitive, joints_name.text, 4);
    const float *weights = kiln_gltf_attribute(primitive, kiln_gltf_set_name("WEIGHTS", set).text, 4);
    if (!joints || !weights)
        return false;
    if (set == 0)
        *skin = kiln_skin_begin(primitive->gltf->builder, primitive->vertex_count, joint_count);
    for (size_t i = 0; i < (size_t)4 * primitive->vertex_count; i++) {
        if (joints[i] >= 0 && joints[i] < (double)joint_count)
            kiln_skin_add(skin, i / 4, (uint32_t)joints[i], weights[i]);
        else if (weights[i] != 0)
            kiln_gltf_fail(primitive->gltf, primitive->attributes, joints_name.text,
                           "names joint %g, but the skin has %u", joints[i], joint_count);
    }
    return true;
}

void kiln_gltf_read_influences(const kiln_gltf_primitive *primitive, uint32_t joint_count,
                               kiln_mesh_desc *mesh)
{
    kiln_skin skin = { 0 };
    for (uint32_t set = 0; add_set(primitive, joint_count, set, &skin); set++)
        continue;
    if (skin.builder)
        kiln_skin_end(&skin, mesh);
}
