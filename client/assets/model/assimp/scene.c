/* scene.c: assimp's nodes, turned to glTF's axes and metres. */
#include "import.h"
#include "model/vectors.h"

#include <stdlib.h>

typedef struct {
    const struct aiNode *node;
    uint32_t place; /* in the form; until the node is added, its parent's */
} queued_node;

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

static void add_nodes(kiln_import *import, kiln_buffer *queue)
{
    kiln_form *form = import->form;
    kiln_form_push(form, queue, &(queued_node){ import->scene->mRootNode, 0 }, sizeof(queued_node), "nodes");
    for (size_t i = 0; i < KILN_COUNT(queued_node, queue); i++) {
        queued_node *queued = KILN_AT(queued_node, queue, i);
        const struct aiNode *node = queued->node;
        mat4s transform = kiln_import_matrix(&node->mTransformation);
        if (i == 0)
            transform = glms_mat4_mul(fbx_to_gltf(import->scene->mMetaData), transform);
        const uint32_t place = queued->place =
            kiln_form_add_node(form, queued->place, transform, node->mName.data);
        for (uint32_t child = 0; child < node->mNumChildren; child++)
            kiln_form_push(form, queue, &(queued_node){ node->mChildren[child], place }, sizeof(queued_node),
                           "nodes");
    }
}

/* `shown` has the parts that each of the scene's meshes first became. */
static void add_meshes(kiln_import *import, const queued_node *queued, kiln_form_parts *shown)
{
    kiln_form *form = import->form;
    for (uint32_t i = 0; i < queued->node->mNumMeshes && kiln_form_ok(form); i++) {
        const uint32_t index = queued->node->mMeshes[i];
        if (index >= import->scene->mNumMeshes) {
            kiln_form_fail(form, KILN_ERR_FILE, "node %s shows a mesh that is missing",
                           queued->node->mName.data);
        } else if (!shown[index].end) {
            shown[index].first = KILN_COUNT(kiln_part, &form->parts);
            kiln_import_add_mesh(import, import->scene->mMeshes[index], queued->place);
            shown[index].end = KILN_COUNT(kiln_part, &form->parts);
        } else if (!import->scene->mMeshes[index]->mNumBones) { /* a skin is where its bones are */
            kiln_form_repeat_parts(form, shown[index], queued->place);
        }
    }
}

void kiln_import_add_scene(kiln_import *import)
{
    const struct aiScene *scene = import->scene;
    for (uint32_t i = 0; i < scene->mNumMeshes; i++)
        kiln_import_prepare_mesh(scene->mMeshes[i]);
    kiln_buffer queue = { 0 };
    if (scene->mRootNode)
        add_nodes(import, &queue);
    kiln_form_parts *shown = kiln_form_scratch(import->form, scene->mNumMeshes, sizeof *shown);
    KILN_EACH(const queued_node, queued, &queue)
        if (shown)
            add_meshes(import, queued, shown);
    free(shown);
    kiln_buffer_finish(&queue);
}
