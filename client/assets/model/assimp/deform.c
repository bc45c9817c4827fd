/* deform.c: the bones and the morphs of assimp's meshes. */
#include "import.h"
#include "model/motion.h"
#include "model/vectors.h"

#include <stdlib.h>

static bool has_loose_vertices(const kiln_skin *skin)
{
    for (size_t i = 0; skin->weights[0] && i < skin->vertex_count; i++)
        if (skin->weights[0][4 * i] == 0)
            return true;
    return false;
}

uint32_t kiln_import_add_skin(kiln_form *form, const struct aiMesh *mesh, uint32_t place,
                              kiln_mesh_desc *desc)
{
    if (!mesh->mNumBones)
        return 0;
    const uint32_t first = KILN_COUNT(kiln_bone, &form->bones) + 1;
    kiln_skin skin = kiln_skin_begin(form, mesh->mNumVertices, mesh->mNumBones + 1);
    for (uint32_t b = 0; b < mesh->mNumBones; b++) {
        const struct aiBone *bone = mesh->mBones[b];
        const uint32_t node = kiln_form_find_node(form, bone->mName.data);
        kiln_form_add_bone(form, node, kiln_import_matrix(&bone->mOffsetMatrix));
        for (uint32_t w = 0; node && bone->mWeights && w < bone->mNumWeights; w++)
            if (bone->mWeights[w].mVertexId < mesh->mNumVertices)
                kiln_skin_add(&skin, bone->mWeights[w].mVertexId, b, bone->mWeights[w].mWeight);
    }
    skin.loose_bone = mesh->mNumBones;
    if (has_loose_vertices(&skin)) /* they stay with the mesh's own node */
        kiln_form_add_bone(form, place, glms_mat4_identity());
    kiln_skin_end(&skin, desc);
    return first;
}

void kiln_import_add_morphs(kiln_import *import, kiln_import_node *node)
{
    const struct aiMesh *most = NULL;
    for (uint32_t i = 0; i < node->node->mNumMeshes; i++) {
        const uint32_t index = node->node->mMeshes[i];
        const struct aiMesh *mesh = index < import->scene->mNumMeshes ? import->scene->mMeshes[index] : NULL;
        if (mesh && mesh->mNumAnimMeshes > node->morph_count) {
            node->morph_count = mesh->mNumAnimMeshes;
            most = mesh;
        }
    }
    node->first_morph = most ? KILN_COUNT(kiln_morph, &import->form->morphs) + 1 : 0;
    for (uint32_t m = 0; most && m < node->morph_count; m++) {
        /* assimp reports 1 for a weight that is 0, or that it has not read. */
        const struct aiAnimMesh *morph = most->mAnimMeshes[m];
        kiln_form_add_morph(import->form, morph->mName.data, morph->mWeight == 1 ? 0 : morph->mWeight);
    }
}

float *kiln_import_offsets(kiln_form *form, const struct aiMesh *mesh, const float *base, bool of_normals)
{
    const size_t floats = (size_t)3 * mesh->mNumVertices;
    float *offsets = base && mesh->mNumAnimMeshes
                         ? kiln_form_scratch(form, floats * mesh->mNumAnimMeshes, sizeof *offsets)
                         : NULL;
    const bool is_relative = mesh->mMethod == aiMorphingMethod_MORPH_RELATIVE && !of_normals;
    for (size_t m = 0; offsets && m < mesh->mNumAnimMeshes; m++) {
        const struct aiAnimMesh *morph = mesh->mAnimMeshes[m];
        const float *values = (const float *)(of_normals ? morph->mNormals : morph->mVertices);
        if (!values || morph->mNumVertices != mesh->mNumVertices ||
            kiln_count_finite(values, floats) < floats)
            continue;
        for (size_t i = 0; i < floats; i++)
            offsets[m * floats + i] = values[i] - (is_relative ? 0 : base[i]);
    }
    return offsets;
}
