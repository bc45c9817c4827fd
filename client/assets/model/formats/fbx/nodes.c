/* nodes.c: the tree of models, and the meshes that they show. */
#include "fbx.h"

#include <string.h>

static kiln_fbx_node *enqueue(kiln_fbx *fbx, kiln_fbx_object *model, const kiln_fbx_node *parent)
{
    if (parent && parent->depth == KILN_MAX_NODE_DEPTH)
        kiln_builder_fail(fbx->builder, KILN_ERR_LIMIT, "nodes are nested more than %d deep",
                          KILN_MAX_NODE_DEPTH);
    kiln_fbx_node *node = KILN_NEW(kiln_fbx_node, &fbx->arena, 1);
    if (!node)
        return NULL;
    *node = (kiln_fbx_node){ model, parent, .depth = parent ? parent->depth + 1 : 0 };
    kiln_fbx_read_rest(fbx, node);
    model->node = model->node ? model->node : node;
    return kiln_builder_append(fbx->builder, &fbx->nodes, &node, 1) ? node : NULL;
}

/* A model with several parents is shown under each. */
static void add_child(kiln_fbx *fbx, kiln_fbx_object *model, const kiln_fbx_node *parent)
{
    for (const kiln_fbx_node *above = model->node ? parent : NULL; above; above = above->parent)
        if (above->model == model)
            kiln_builder_fail(fbx->builder, KILN_ERR_FILE,
                              "node \"%s\" is in a cycle: its parents lead back to it", model->name);
    kiln_fbx_node *node = enqueue(fbx, model, parent);
    if (node)
        node->number = kiln_builder_add_placed_node(fbx->builder, parent->number,
                                                    kiln_fbx_placement_at(node, 0), model->name);
}

void kiln_fbx_add_nodes(kiln_fbx *fbx, kiln_affine root)
{
    kiln_fbx_node *top = enqueue(fbx, &fbx->root, NULL);
    if (!top)
        return;
    top->world = root;
    top->number = kiln_builder_add_node(fbx->builder, 0, kiln_affine_matrix(root), fbx->root.name);
    for (size_t i = 0; i < fbx->nodes.count && kiln_builder_ok(fbx->builder); i++) {
        const kiln_fbx_node *parent = fbx->nodes.items[i];
        KILN_FBX_EACH_SOURCE(child, parent->model, "Model", NULL)
            if (!*child->property)
                add_child(fbx, child->object, parent);
    }
}

static bool is_in_hidden_layer(const kiln_fbx_object *model)
{
    const kiln_fbx_link *layer =
        kiln_fbx_find_link(model->targets.first, "CollectionExclusive", "DisplayLayer");
    return layer && kiln_fbx_scalar(layer->object, "Show", 1) == 0;
}

/* A group's children are its levels of detail, the finest first. */
static bool is_coarser_level(const kiln_fbx_node *node)
{
    const kiln_fbx_object *group = node->parent ? node->parent->model : NULL;
    return group && strcmp(group->type, "LodGroup") == 0 &&
           kiln_fbx_source(group, "Model", NULL) != node->model;
}

/* After its parent. In Blender a hidden parent hides nothing else, though its files say that it does. */
static void read_visibility(const kiln_fbx *fbx, kiln_fbx_node *node)
{
    const bool inherits =
        !fbx->is_from_blender && kiln_fbx_scalar(node->model, "Visibility Inheritance", 1) != 0;
    const kiln_fbx_node *hider = node->hider = inherits ? node->parent : NULL;
    const bool is_visible = kiln_fbx_scalar(node->model, "Visibility", 1) > 0;
    const bool blinks = kiln_fbx_blinks(fbx, node->model, is_visible);
    node->is_hidden = !is_visible || (hider && hider->is_hidden);
    node->blinks = blinks || (hider && hider->blinks);
    node->is_left_out = is_coarser_level(node) || is_in_hidden_layer(node->model) ||
                        (node->parent && node->parent->is_left_out);
}

/* Scaling the model's own node would also hide children that stay in sight. */
static uint32_t add_blinker(kiln_builder *builder, kiln_fbx_node *node)
{
    kiln_trs rest = KILN_TRS_IDENTITY;
    rest.scale = glms_vec3_fill(node->is_hidden ? 0 : 1);
    return node->blinker = kiln_builder_add_trs_node(builder, node->number, rest, node->model->name);
}

static void show_mesh(kiln_fbx *fbx, kiln_fbx_node *node, kiln_fbx_object *geometry)
{
    const kiln_fbx_mesh *mesh = kiln_fbx_mesh_of(fbx, geometry, node->model->name);
    if (!mesh || (mesh->skin && node->is_hidden))
        return;
    kiln_instance use = { .part = { .node = node->blinks && !mesh->skin ? add_blinker(fbx->builder, node)
                                                                        : node->number,
                                    .first_morph = mesh->first_morph } };
    if (mesh->skin)
        use.part.first_bone = kiln_fbx_add_bones(fbx->builder, mesh, node);
    else
        kiln_points_place(&mesh->points, &use, node->world, kiln_fbx_geometric_transform(node->model));
    kiln_array_for_each(kiln_fbx_submesh, each, mesh->submeshes) {
        const kiln_fbx_object *material = kiln_fbx_nth_source(node->model, "Material", each->slot);
        use.part.material.id = kiln_fbx_add_material(fbx, material, mesh, &each->submesh);
        kiln_submesh_show(&each->submesh, use);
    }
}

void kiln_fbx_show_meshes(kiln_fbx *fbx)
{
    for (size_t i = 0; i < fbx->nodes.count && kiln_builder_ok(fbx->builder); i++) {
        kiln_fbx_node *node = fbx->nodes.items[i];
        read_visibility(fbx, node);
        kiln_fbx_object *geometry = kiln_fbx_source(node->model, "Geometry", NULL);
        if (!node->is_left_out && (!node->is_hidden || node->blinks) &&
            kiln_fbx_scalar(node->model, "Show", 1) != 0)
            show_mesh(fbx, node, geometry ? geometry : node->model);
    }
}
