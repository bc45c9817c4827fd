/* deform.c: bakes a primitive's morph targets and its skin. */
#include "accessor.h"
#include "json.h"
#include "model/skinning.h"
#include "model/vectors.h"
#include "primitive.h"

#include <stdlib.h>

typedef struct {
    const kiln_gltf_primitive *primitive;
    const json_t *targets;
    const float *weights;
} morphs;

/* Moves an array of `width` components a vertex. A direction is three of them, and keeps unit length. */
static void morph(const morphs *m, const char *name, const float **array, size_t width, bool is_direction)
{
    kiln_gltf *gltf = m->primitive->gltf;
    const size_t count = m->primitive->vertex_count;
    const kiln_gltf_shape shape = { is_direction ? 3 : width, !is_direction && width == 4, count };
    float *moved = NULL;
    for (size_t t = 0; *array && t < json_array_size(m->targets); t++) {
        const json_t *target = m->weights[t] != 0 ? kiln_gltf_object_at(gltf, m->targets, t) : NULL;
        const kiln_gltf_item accessor = kiln_gltf_ref(gltf, target, name, KILN_GLTF_ACCESSORS);
        const float *steps = kiln_gltf_floats(gltf, accessor, shape);
        if (steps && !moved && (moved = kiln_form_alloc(gltf->form, count, width * sizeof *moved)))
            *array = memcpy(moved, *array, count * width * sizeof *moved);
        const bool has_three = strcmp(kiln_gltf_string(gltf, accessor.json, "type", ""), "VEC3") == 0;
        for (size_t i = 0; steps && moved && i < count; i++)
            for (size_t c = 0; c < (has_three ? 3 : shape.components); c++)
                moved[i * width + c] += m->weights[t] * steps[i * shape.components + c];
    }
    for (size_t i = 0; moved && is_direction && i < count; i++)
        kiln_vec3_store(moved + i * width, 0, glms_vec3_normalize(kiln_vec3_load(moved + i * width, 0)));
}

void kiln_gltf_apply_morphs(const kiln_gltf_primitive *primitive, const json_t *weighted,
                            const uint32_t uv_sources[2], kiln_mesh_desc *mesh)
{
    kiln_gltf *gltf = primitive->gltf;
    const json_t *targets = kiln_gltf_array(gltf, primitive->json, "targets");
    const size_t count = json_array_size(targets);
    float *weights = count ? kiln_form_scratch(gltf->form, count, sizeof *weights) : NULL;
    if (weights && kiln_gltf_numbers(gltf, weighted, "weights", count, weights)) {
        const morphs m = { primitive, targets, weights };
        morph(&m, "POSITION", &mesh->positions, 3, false);
        morph(&m, "NORMAL", &mesh->normals, 3, true);
        morph(&m, "TANGENT", &mesh->tangents, 4, true);
        morph(&m, kiln_gltf_set_name("TEXCOORD", uv_sources[0]).text, &mesh->uv0, 2, false);
        morph(&m, kiln_gltf_set_name("TEXCOORD", uv_sources[1]).text, &mesh->uv1, 2, false);
        morph(&m, "COLOR_0", &mesh->colors, 4, false);
    }
    free(weights);
}

/* Adds one set of four influences a vertex. False if the primitive has no such set. */
static bool blend_set(const kiln_gltf_primitive *primitive, const kiln_gltf_skin *skin, uint32_t set,
                      mat4s *blends)
{
    const kiln_gltf_name joints_name = kiln_gltf_set_name("JOINTS", set);
    const float *joints = kiln_gltf_attribute(primitive, joints_name.text, 4);
    const float *weights = kiln_gltf_attribute(primitive, kiln_gltf_set_name("WEIGHTS", set).text, 4);
    if (!joints || !weights)
        return false;
    for (size_t i = 0; i < (size_t)4 * primitive->vertex_count; i++) {
        if (weights[i] == 0)
            continue;
        if (!(joints[i] >= 0 && joints[i] < (double)skin->count)) {
            kiln_gltf_fail(primitive->gltf, primitive->attributes, joints_name.text,
                           "names joint %g, but the skin has %u", joints[i], skin->count);
            return false;
        }
        kiln_skinning_add(&blends[i / 4], &skin->joints[(size_t)joints[i]], weights[i]);
    }
    return true;
}

void kiln_gltf_apply_skin(const kiln_gltf_primitive *primitive, const kiln_gltf_skin *skin, mat4s unweighted,
                          kiln_mesh_desc *mesh)
{
    mat4s *blends = kiln_form_scratch(primitive->gltf->form, mesh->vertex_count, sizeof *blends);
    if (!blends)
        return;
    for (uint32_t set = 0; blend_set(primitive, skin, set, blends); set++)
        continue;
    kiln_skinning_apply(primitive->gltf->form, mesh, blends, unweighted);
    free(blends);
}
