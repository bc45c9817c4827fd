#include "skinning.h"

#include "mesh.h"
#include "vectors.h"

void kiln_skinning_add(mat4s *blend, const mat4s *joint, float weight)
{
    for (int i = 0; i < 4; i++)
        blend->col[i] = glms_vec4_muladds(joint->col[i], weight, blend->col[i]);
}

/* By the cofactors, which are the inverse transpose times the determinant, and exist for any matrix. */
static vec3s turn_normal(mat4s m, vec3s normal, float handedness)
{
    vec3s turned = glms_vec3_zero();
    for (int i = 0; i < 3; i++) {
        const vec3s cofactor = glms_vec3_cross(glms_vec3(m.col[(i + 1) % 3]), glms_vec3(m.col[(i + 2) % 3]));
        turned = glms_vec3_muladds(cofactor, normal.raw[i] * handedness, turned);
    }
    return glms_vec3_normalize(turned);
}

static void reverse_triangles(kiln_form *form, kiln_mesh_desc *mesh)
{
    const uint32_t corners = kiln_mesh_corners(mesh);
    uint32_t *indices = kiln_form_alloc(form, corners, sizeof *indices);
    for (size_t i = 0; indices && i < corners; i++)
        indices[i] = kiln_mesh_vertex(mesh, corners - 1 - i);
    mesh->indices = indices;
    mesh->index_count = corners;
}

void kiln_skinning_apply(kiln_form *form, kiln_mesh_desc *mesh, const mat4s *blends, mat4s unweighted)
{
    const size_t count = mesh->vertex_count;
    float *positions = kiln_form_alloc(form, count, sizeof(vec3));
    float *normals = mesh->normals ? kiln_form_alloc(form, count, sizeof(vec3)) : NULL;
    float *tangents = mesh->tangents ? kiln_form_alloc(form, count, sizeof(vec4)) : NULL;
    size_t mirrored = 0;
    for (size_t i = 0; positions && i < count; i++) {
        const mat4s m = blends[i].m33 > 0 ? glms_mat4_scale(blends[i], 1 / blends[i].m33) : unweighted;
        const float handedness = glms_mat3_det(glms_mat4_pick3(m)) < 0 ? -1 : 1;
        mirrored += handedness < 0;
        kiln_vec3_store(positions, i, glms_mat4_mulv3(m, kiln_vec3_load(mesh->positions, i), 1));
        if (normals)
            kiln_vec3_store(normals, i, turn_normal(m, kiln_vec3_load(mesh->normals, i), handedness));
        if (tangents) {
            const vec3s tangent = glms_mat4_mulv3(m, kiln_vec3_load(mesh->tangents + 4 * i, 0), 0);
            kiln_vec3_store(tangents + 4 * i, 0, glms_vec3_normalize(tangent));
            tangents[4 * i + 3] = mesh->tangents[4 * i + 3] * handedness;
        }
    }
    mesh->positions = positions;
    mesh->normals = normals;
    mesh->tangents = tangents;
    /* The renderer turns a mirrored node's triangles over, but this mirror is now in the vertices. */
    if (mirrored > count / 2 && mesh->primitive == KILN_PRIMITIVE_TRIANGLES)
        reverse_triangles(form, mesh);
}
