#include "deform.h"

#include "vectors.h"

#include <stdlib.h>

mat4s *kiln_builder_place_bones(const kiln_builder *builder)
{
    const size_t count = builder->bones.count;
    mat4s *bones = calloc(count + 1, sizeof *bones);
    for (size_t i = 0; bones && i < count; i++) {
        const kiln_bone *bone = &builder->bones.items[i];
        bones[i] =
            glms_mat4_mul(kiln_builder_world(builder, bone->node), kiln_matrix_load(bone->inverse_bind, 0));
    }
    return bones;
}

static vec3s skin_vertex(const kiln_mesh_desc *mesh, const mat4s *bones, size_t vertex, vec3s position)
{
    const uint32_t *const sets[2] = { mesh->bones0, mesh->bones1 };
    const float *const weights[2] = { mesh->weights0, mesh->weights1 };
    vec4s sum = glms_vec4_zero();
    for (int set = 0; set < 2 && sets[set]; set++)
        for (size_t i = 4 * vertex; i < 4 * vertex + 4 && weights[set][i] > 0; i++)
            sum = glms_vec4_muladds(glms_mat4_mulv(bones[sets[set][i]], glms_vec4(position, 1)),
                                    weights[set][i], sum);
    return glms_vec3_divs(glms_vec3(sum), sum.w);
}

void kiln_builder_deform(const kiln_builder *builder, const kiln_part *part, const mat4s *bones,
                         float *positions)
{
    const kiln_mesh_desc *mesh = &kiln_builder_mesh_at(builder, part->mesh.id)->desc;
    const size_t floats = (size_t)3 * mesh->vertex_count;
    memcpy(positions, mesh->positions, floats * sizeof *positions);
    for (size_t m = 0; part->first_morph && mesh->morph_positions && m < mesh->morph_count; m++) {
        const float weight = builder->weights.items[part->first_morph - 1 + m];
        for (size_t i = 0; weight != 0 && i < floats; i++)
            positions[i] += weight * mesh->morph_positions[m * floats + i];
    }
    for (size_t i = 0; part->first_bone && i < mesh->vertex_count; i++)
        kiln_vec3_store(positions, i,
                        skin_vertex(mesh, bones + part->first_bone - 1, i, kiln_vec3_load(positions, i)));
}
