/* pivots.c: assimp spells an FBX node's transform out as a chain of helper nodes above it. For a node with no
 * pivots, it then animates the node as if the chain were not there, so that chain must be folded into it. */
#include "import.h"

#include <string.h>

#define HELPER_MARK "_$AssimpFbx$_"

/* What follows the mark, if this is a helper of the node whose name starts `owner`. */
static const char *helper_kind(const struct aiNode *node, const char *owner, size_t length)
{
    const bool matches = node && strncmp(node->mName.data, owner, length) == 0 &&
                         strncmp(node->mName.data + length, HELPER_MARK, strlen(HELPER_MARK)) == 0;
    return matches ? node->mName.data + length + strlen(HELPER_MARK) : NULL;
}

static bool is_plain(const char *kind)
{
    static const char *const kinds[] = { "Translation", "PreRotation", "Rotation", "PostRotation",
                                         "Scaling" };
    for (size_t i = 0; i < KILN_LENGTH(kinds); i++)
        if (strcmp(kind, kinds[i]) == 0)
            return true;
    return false;
}

static bool is_animated(const struct aiScene *scene, const struct aiNode *node)
{
    for (uint32_t a = 0; a < scene->mNumAnimations; a++)
        for (uint32_t c = 0; c < scene->mAnimations[a]->mNumChannels; c++)
            if (strcmp(scene->mAnimations[a]->mChannels[c]->mNodeName.data, node->mName.data) == 0)
                return true;
    return false;
}

const struct aiNode *kiln_import_fold_helpers(const struct aiScene *scene, const struct aiNode *top,
                                              mat4s *transform)
{
    mat4s folded = *transform = kiln_import_matrix(&top->mTransformation);
    const char *owner = top->mName.data, *mark = strstr(owner, HELPER_MARK);
    if (!mark || helper_kind(top->mParent, owner, mark - owner))
        return top;
    const struct aiNode *node = top;
    for (const char *kind; (kind = helper_kind(node, owner, mark - owner));) {
        if (!is_plain(kind) || node->mNumChildren != 1 || is_animated(scene, node))
            return top;
        node = node->mChildren[0];
        folded = glms_mat4_mul(folded, kiln_import_matrix(&node->mTransformation));
    }
    *transform = folded;
    return node;
}
