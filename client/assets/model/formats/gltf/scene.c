/* scene.c: the tree of nodes, and what each one shows. Nothing here recurses, however deep the tree. */
#include "accessor.h"
#include "json.h"
#include "motion.h"
#include "rebase.h"
#include "vectors.h"

#include <stdlib.h>

typedef struct {
    uint32_t parent; /* in the file, counted from 1 */
    bool is_queued;
} node_state;

typedef struct {
    kiln_gltf *gltf;
    node_state *nodes;
    uint32_t *queue; /* indices of nodes, each after its parent */
    uint32_t count, queued, placed;
    uint32_t root; /* the builder's node above them all, if there is one */
} tree;

static const json_t *node_at(const tree *t, uint32_t index)
{
    return kiln_gltf_item_at(t->gltf, KILN_GLTF_NODES, index).json;
}

/* In the builder, once it has been added. */
static uint32_t place_of(kiln_gltf_item node)
{
    return node.json ? node.made->node.place : 0;
}

static void link_parents(tree *t)
{
    for (uint32_t index = 0; index < t->count; index++) {
        const json_t *node = node_at(t, index);
        const json_t *children = kiln_gltf_array(t->gltf, node, "children");
        for (size_t i = 0; i < json_array_size(children); i++) {
            const kiln_gltf_item child = kiln_gltf_ref_at(t->gltf, children, i, KILN_GLTF_NODES);
            if (child.json && t->nodes[child.index].parent)
                kiln_gltf_fail(t->gltf, node, "children", "holds %u, which is already a child of nodes[%u]",
                               child.index, t->nodes[child.index].parent - 1);
            if (child.json)
                t->nodes[child.index].parent = index + 1;
        }
    }
}

static void enqueue(tree *t, kiln_gltf_item node)
{
    if (!node.json || t->nodes[node.index].is_queued)
        return;
    t->nodes[node.index].is_queued = true;
    t->queue[t->queued++] = node.index;
}

/* The root of the tree that holds a node, or the nearest node above it that is already queued. */
static kiln_gltf_item top_of(tree *t, kiln_gltf_item node)
{
    uint32_t index = node.index;
    for (uint32_t steps = 0; node.json && t->nodes[index].parent && !t->nodes[index].is_queued; steps++) {
        if (steps == t->count) {
            kiln_gltf_fail(t->gltf, node_at(t, index), "children", "leads back to the node itself");
            break;
        }
        index = t->nodes[index].parent - 1;
    }
    return node.json ? kiln_gltf_item_at(t->gltf, KILN_GLTF_NODES, index) : node;
}

static uint32_t add_node(kiln_gltf *gltf, const json_t *node, uint32_t parent)
{
    float matrix[16];
    const bool has_matrix = kiln_gltf_numbers(gltf, node, "matrix", 16, matrix);
    kiln_trs trs = KILN_TRS_IDENTITY;
    kiln_gltf_numbers(gltf, node, "translation", 3, trs.translation.raw);
    kiln_gltf_numbers(gltf, node, "rotation", 4, trs.rotation.raw);
    kiln_gltf_numbers(gltf, node, "scale", 3, trs.scale.raw);
    const char *name = kiln_gltf_string(gltf, node, "name", NULL);
    if (!kiln_gltf_ok(gltf))
        return 0;
    const uint32_t place =
        has_matrix ? kiln_builder_add_node(gltf->builder, parent, kiln_matrix_load(matrix, 0), name)
                   : kiln_builder_add_trs_node(gltf->builder, parent, trs, name);
    double exact[3];
    for (size_t i = 0; i < 3; i++)
        exact[i] = json_number_value(json_array_get(
            json_object_get(node, has_matrix ? "matrix" : "translation"), has_matrix ? 12 + i : i));
    if (place)
        kiln_builder_refine_node(gltf->builder, exact);
    kiln_gltf_prefix_error(gltf, node);
    return place;
}

/* What is hidden and that no clip can show is left out of the model. */
static void read_visibility(kiln_gltf *gltf, kiln_gltf_item item, kiln_gltf_item parent)
{
    const json_t *extension = kiln_gltf_extension(gltf, item.json, "KHR_node_visibility");
    const bool is_hidden =
        !kiln_gltf_flag(gltf, extension, "visible") && json_is_false(json_object_get(extension, "visible"));
    kiln_gltf_made *made = item.made;
    made->node.can_hide = made->is_animated || (parent.json && parent.made->node.can_hide);
    made->node.is_never_shown =
        (is_hidden && !made->is_animated) || (parent.json && parent.made->node.is_never_shown);
    if (is_hidden && made->node.place)
        gltf->builder->nodes.items[made->node.place - 1].flags |= KILN_NODE_HIDDEN;
}

/* Adds the queued nodes to the builder, with all that is below them. */
static void place_queued(tree *t)
{
    for (; t->placed < t->queued; t->placed++) {
        const kiln_gltf_item item = kiln_gltf_item_at(t->gltf, KILN_GLTF_NODES, t->queue[t->placed]);
        const json_t *node = item.json;
        const kiln_gltf_item parent =
            kiln_gltf_item_at(t->gltf, KILN_GLTF_NODES, (size_t)t->nodes[t->queue[t->placed]].parent - 1);
        if (node) {
            item.made->node.place = add_node(t->gltf, node, parent.json ? place_of(parent) : t->root);
            read_visibility(t->gltf, item, parent);
        }
        const json_t *children = kiln_gltf_array(t->gltf, node, "children");
        for (size_t i = 0; i < json_array_size(children); i++)
            enqueue(t, kiln_gltf_ref_at(t->gltf, children, i, KILN_GLTF_NODES));
    }
}

/* A scene lists the roots of its trees. One that lists a node further down shows that node's whole tree. */
static void place_scene(tree *t, const json_t *scene)
{
    const json_t *roots = kiln_gltf_array(t->gltf, scene, "nodes");
    for (size_t i = 0; i < (scene ? json_array_size(roots) : t->count); i++) {
        const kiln_gltf_item node = scene ? kiln_gltf_ref_at(t->gltf, roots, i, KILN_GLTF_NODES)
                                          : kiln_gltf_item_at(t->gltf, KILN_GLTF_NODES, i);
        enqueue(t, top_of(t, node));
        place_queued(t);
    }
}

/* Adds the skin's bones, once, and counts them. */
static uint32_t add_bones(tree *t, kiln_gltf_item skin)
{
    kiln_gltf *gltf = t->gltf;
    const json_t *joints = kiln_gltf_array(gltf, kiln_gltf_require(gltf, skin.json, "joints"), "joints");
    const uint32_t count = json_array_size(joints);
    if (skin.made->number)
        return count;
    const kiln_gltf_item accessor =
        kiln_gltf_ref(gltf, skin.json, "inverseBindMatrices", KILN_GLTF_ACCESSORS);
    const float *inverse_binds = kiln_gltf_floats(gltf, accessor, (kiln_gltf_shape){ 16, false, count });
    skin.made->number = gltf->builder->bones.count + 1;
    for (uint32_t i = 0; i < count && kiln_gltf_ok(gltf); i++) {
        const kiln_gltf_item joint = kiln_gltf_ref_at(gltf, joints, i, KILN_GLTF_NODES);
        enqueue(t, top_of(t, joint)); /* a skeleton may lie outside the scene */
        place_queued(t);
        kiln_builder_add_bone(gltf->builder, place_of(joint),
                              inverse_binds ? kiln_matrix_load(inverse_binds, i) : glms_mat4_identity());
    }
    return count;
}

static void add_instances(kiln_gltf *gltf, const json_t *node, const json_t *attributes, kiln_part use)
{
    static const char *const names[3] = { "TRANSLATION", "ROTATION", "SCALE" };
    kiln_gltf_item accessors[3];
    uint32_t count = 0;
    for (int a = 0; a < 3; a++) {
        accessors[a] = kiln_gltf_ref(gltf, attributes, names[a], KILN_GLTF_ACCESSORS);
        const uint32_t own_count = kiln_gltf_accessor_count(gltf, accessors[a]);
        count = KILN_MAX(count, own_count);
    }
    if (count > KILN_MAX_PARTS)
        kiln_gltf_fail(gltf, attributes, NULL, "has %u instances; the limit is %d", count, KILN_MAX_PARTS);
    const float *translations = kiln_gltf_floats(gltf, accessors[0], (kiln_gltf_shape){ 3, false, count });
    const float *rotations = kiln_gltf_floats(gltf, accessors[1], (kiln_gltf_shape){ 4, false, count });
    const float *scales = kiln_gltf_floats(gltf, accessors[2], (kiln_gltf_shape){ 3, false, count });

    const uint32_t place = use.node;
    kiln_builder_parts parts = { 0 };
    for (size_t i = 0; i < count && kiln_gltf_ok(gltf); i++) {
        kiln_trs trs = KILN_TRS_IDENTITY;
        trs.translation = translations ? kiln_vec3_load(translations, i) : trs.translation;
        trs.scale = scales ? kiln_vec3_load(scales, i) : trs.scale;
        if (rotations)
            memcpy(trs.rotation.raw, rotations + 4 * i, sizeof trs.rotation.raw);
        use.node = kiln_builder_add_trs_node(gltf->builder, place, trs, NULL);
        kiln_gltf_prefix_error(gltf, attributes);
        if (i == 0)
            parts = kiln_gltf_add_mesh(gltf, node, use, 0);
        else
            kiln_builder_repeat_parts(gltf->builder, parts, use);
    }
}

static void add_mesh(tree *t, kiln_gltf_item item)
{
    kiln_gltf *gltf = t->gltf;
    const json_t *node = item.json;
    const kiln_gltf_item skin = kiln_gltf_ref(gltf, node, "skin", KILN_GLTF_SKINS);
    const json_t *instancing = kiln_gltf_extension(gltf, node, "EXT_mesh_gpu_instancing");
    const json_t *instances = kiln_gltf_object(gltf, instancing, "attributes");
    kiln_gltf_add_morphs(gltf, item);
    const uint32_t joint_count = skin.json ? add_bones(t, skin) : 0;
    const kiln_part use = { .node = place_of(item),
                            .first_bone = joint_count ? skin.made->number : 0,
                            .first_morph = item.made->node.first_morph };
    if (instances && !skin.json)
        add_instances(gltf, node, instances, use);
    else
        kiln_gltf_add_mesh(gltf, node, use, joint_count);
}

/* Of the first `count` queued nodes. Skeletons from outside the scene may join the queue meanwhile. */
static void add_contents(tree *t, uint32_t count)
{
    for (uint32_t i = 0; i < count && kiln_gltf_ok(t->gltf); i++) {
        const kiln_gltf_item node = kiln_gltf_item_at(t->gltf, KILN_GLTF_NODES, t->queue[i]);
        if (!node.made->node.is_never_shown)
            add_mesh(t, node);
        kiln_gltf_add_attachments(t->gltf, node);
    }
    for (uint32_t i = 0; i < count && kiln_gltf_ok(t->gltf); i++)
        kiln_gltf_add_controls(t->gltf, kiln_gltf_item_at(t->gltf, KILN_GLTF_NODES, t->queue[i]));
}

void kiln_gltf_add_scene(kiln_gltf *gltf, const json_t *scene)
{
    tree t = { .gltf = gltf, .count = kiln_gltf_count(gltf, KILN_GLTF_NODES) };
    t.nodes = kiln_builder_scratch(gltf->builder, t.count, sizeof *t.nodes);
    t.queue = kiln_builder_scratch(gltf->builder, t.count, sizeof *t.queue);
    if (t.nodes && t.queue) {
        t.root = kiln_gltf_add_vrm_root(gltf);
        link_parents(&t);
        place_scene(&t, scene);
        add_contents(&t, t.queued);
    }
    free(t.nodes);
    free(t.queue);
}
