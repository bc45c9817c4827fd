/* scene.c: assimp's nodes, turned to glTF's axes and metres. */
#include "import.h"
#include "model/vectors.h"

#include <stdlib.h>

mat4s kiln_import_matrix(const struct aiMatrix4x4 *matrix)
{
    return glms_mat4_transpose(kiln_matrix_load((const float *)matrix, 0));
}

static double setting(const struct aiMetadata *settings, const char *key, double fallback)
{
    for (uint32_t i = 0; settings && i < settings->mNumProperties; i++) {
        const struct aiMetadataEntry *entry = &settings->mValues[i];
        if (strcmp(settings->mKeys[i].data, key) != 0)
            continue;
        switch (entry->mType) {
        case AI_INT32: return *(const int32_t *)entry->mData;
        case AI_FLOAT: return *(const float *)entry->mData;
        case AI_DOUBLE: return *(const double *)entry->mData;
        default: break;
        }
    }
    return fallback;
}

/* assimp turns Collada itself, but only reports FBX's axes and its unit, which is in centimetres. */
static mat4s fbx_to_gltf(const struct aiMetadata *settings)
{
    static const char *const keys[3][2] = { { "CoordAxis", "CoordAxisSign" },
                                            { "UpAxis", "UpAxisSign" },
                                            { "FrontAxis", "FrontAxisSign" } };
    const float metres = (float)(setting(settings, "UnitScaleFactor", 100) / 100);
    mat4s turn = glms_mat4_zero();
    turn.m33 = 1;
    for (int to = 0; to < 3; to++)
        for (int from = 0; from < 3; from++)
            if (setting(settings, keys[to][0], to) == from)
                turn.raw[from][to] = setting(settings, keys[to][1], 1) < 0 ? -1 : 1;
    if (glms_mat4_det(turn) == 0)
        turn = glms_mat4_identity();
    return metres > 0 ? glms_scale_uni(turn, metres) : turn;
}

static void enqueue(kiln_import *import, const struct aiNode *node, uint32_t parent)
{
    kiln_form_push(import->form, &import->nodes, &(kiln_import_node){ node, .parent = parent },
                   sizeof(kiln_import_node), "nodes");
}

static void add_nodes(kiln_import *import)
{
    enqueue(import, import->scene->mRootNode, 0);
    for (size_t i = 0; i < KILN_COUNT(kiln_import_node, &import->nodes); i++) {
        kiln_import_node *queued = KILN_AT(kiln_import_node, &import->nodes, i);
        mat4s transform;
        const struct aiNode *node = queued->node =
            kiln_import_fold_helpers(import->scene, queued->node, &transform);
        if (i == 0)
            transform = glms_mat4_mul(fbx_to_gltf(import->scene->mMetaData), transform);
        const uint32_t place = kiln_form_add_node(import->form, queued->parent, transform, node->mName.data);
        for (uint32_t child = 0; child < node->mNumChildren; child++)
            enqueue(import, node->mChildren[child], place);
    }
}

/* `shown` has the parts that each of the scene's meshes first became. */
static void add_meshes(kiln_import *import, uint32_t place, kiln_form_parts *shown)
{
    kiln_form *form = import->form;
    kiln_import_node *queued = KILN_AT(kiln_import_node, &import->nodes, place - 1);
    kiln_import_add_morphs(import, queued);
    const kiln_part use = { .node = place, .first_morph = queued->first_morph };
    for (uint32_t i = 0; i < queued->node->mNumMeshes && kiln_form_ok(form); i++) {
        const uint32_t index = queued->node->mMeshes[i];
        if (index >= import->scene->mNumMeshes) {
            kiln_form_fail(form, KILN_ERR_FILE, "node %s shows a mesh that is missing",
                           queued->node->mName.data);
        } else if (!shown[index].end) {
            shown[index].first = KILN_COUNT(kiln_part, &form->parts);
            kiln_import_add_mesh(import, import->scene->mMeshes[index], use);
            shown[index].end = KILN_COUNT(kiln_part, &form->parts);
        } else if (!import->scene->mMeshes[index]->mNumBones) { /* a skin is where its bones are */
            kiln_form_repeat_parts(form, shown[index], use);
        }
    }
}

void kiln_import_add_scene(kiln_import *import)
{
    const struct aiScene *scene = import->scene;
    for (uint32_t i = 0; i < scene->mNumMeshes; i++)
        kiln_import_prepare_mesh(scene->mMeshes[i]);
    if (scene->mRootNode)
        add_nodes(import);
    kiln_form_parts *shown = kiln_form_scratch(import->form, scene->mNumMeshes, sizeof *shown);
    for (uint32_t place = 1; shown && place <= KILN_COUNT(kiln_import_node, &import->nodes); place++)
        add_meshes(import, place, shown);
    kiln_import_add_animations(import);
    free(shown);
    kiln_buffer_finish(&import->nodes);
}
