/* skeleton.c: joints in any order, and the bones that tie meshes to them. */
#include "motion.h"
#include "vectors.h"

#include <stdlib.h>

/* Lists a joint and those above it that have no node yet, from the bottom up, and counts them. */
static uint32_t climb(kiln_builder *builder, const kiln_builder_joint *joints, uint32_t count,
                      const uint32_t *nodes, uint32_t joint, uint32_t *chain)
{
    uint32_t length = 0;
    for (int64_t at = joint; at >= 0 && !nodes[at]; at = joints[at].parent) {
        const char *name = joints[at].name ? joints[at].name : "";
        if (length == count)
            kiln_builder_fail(builder, KILN_ERR_FILE,
                              "joint %u (%s) is in a cycle: its parents lead back to it", (uint32_t)at, name);
        if (joints[at].parent >= (int64_t)count)
            kiln_builder_fail(builder, KILN_ERR_FILE,
                              "joint %u (%s) has parent %d, but there are only %u joints", (uint32_t)at, name,
                              joints[at].parent, count);
        if (!kiln_builder_ok(builder))
            return 0;
        chain[length++] = at;
    }
    return length;
}

const uint32_t *kiln_builder_add_joints(kiln_builder *builder, const kiln_builder_joint *joints,
                                        uint32_t count)
{
    uint32_t *nodes = kiln_builder_alloc(builder, count, sizeof *nodes);
    uint32_t *chain = kiln_builder_scratch(builder, count, sizeof *chain);
    for (uint32_t i = 0; nodes && chain && i < count && kiln_builder_ok(builder); i++)
        for (uint32_t left = climb(builder, joints, count, nodes, i, chain); left-- > 0;) {
            const kiln_builder_joint *joint = &joints[chain[left]];
            const uint32_t parent = joint->parent < 0 ? 0 : nodes[joint->parent];
            nodes[chain[left]] = kiln_builder_add_trs_node(builder, parent, joint->rest, joint->name);
            kiln_builder_mark_node(builder, nodes[chain[left]], KILN_ASSET_NODE_JOINT);
        }
    free(chain);
    return kiln_builder_ok(builder) ? nodes : NULL;
}

uint32_t kiln_builder_add_bone(kiln_builder *builder, uint32_t node, mat4s inverse_bind)
{
    kiln_bone bone = { .node = node };
    inverse_bind = kiln_matrix_make_affine(inverse_bind);
    memcpy(bone.inverse_bind, &inverse_bind, sizeof bone.inverse_bind);
    if (kiln_count_finite(bone.inverse_bind, 16) < 16)
        kiln_builder_fail(builder, KILN_ERR_FILE, "the inverse bind matrix of joint \"%s\" is not finite",
                          node ? builder->nodes.items[node - 1].name : "");
    kiln_builder_mark_node(builder, node, KILN_ASSET_NODE_JOINT);
    return kiln_builder_push(builder, &builder->bones, &bone, "bones");
}

uint32_t kiln_builder_bind_at_rest(kiln_builder *builder, const uint32_t *nodes, uint32_t count)
{
    const uint32_t first = builder->bones.count + 1;
    for (uint32_t i = 0; i < count && kiln_builder_ok(builder); i++) {
        const mat4s inverse = glms_mat4_inv(kiln_builder_world(builder, nodes[i]));
        const bool exists = kiln_count_finite(kiln_matrix_floats(&inverse), 16) == 16;
        kiln_builder_add_bone(builder, nodes[i], exists ? inverse : glms_mat4_identity());
    }
    return count && kiln_builder_ok(builder) ? first : 0;
}
