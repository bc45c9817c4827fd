/* scene.c: the tree of nodes, and the meshes that they show. */
#include "collada.h"

static const kiln_collada_node *node_at(const kiln_collada *dae, uint32_t number)
{
    return &dae->nodes.items[number - 1];
}

/* Ids come first, since they are what differs between nodes, and what animations name. */
static const char *name_of(const kiln_xml *element)
{
    const char *id = kiln_xml_attribute(element, "id"), *sid = kiln_xml_attribute(element, "sid");
    return *id ? id : *sid ? sid : kiln_xml_attribute(element, "name");
}

/* As Maya, 3ds Max and Autodesk's converter write it. */
static bool is_marked_hidden(const kiln_xml *element)
{
    KILN_XML_EACH(extra, element, "extra")
        if (kiln_xml_number(kiln_xml_text(kiln_xml_descendant(extra, "visibility")), 1) == 0)
            return true;
    return false;
}

static void check_nesting(kiln_collada *dae, const kiln_xml *element, uint32_t parent)
{
    if (node_at(dae, parent)->depth == KILN_MAX_NODE_DEPTH)
        kiln_builder_fail(dae->builder, KILN_ERR_LIMIT, "nodes are nested more than %d deep",
                          KILN_MAX_NODE_DEPTH);
    for (uint32_t above = element->made ? parent : 0; above; above = node_at(dae, above)->parent)
        if (node_at(dae, above)->element == element)
            kiln_builder_fail(dae->builder, KILN_ERR_FILE,
                              "node \"%s\" at line %u holds an instance of itself", name_of(element),
                              element->line);
}

/* What is made of a <node> is the number of its first instance. */
static void add_child(kiln_collada *dae, kiln_xml *element, uint32_t parent)
{
    if (!element)
        return;
    check_nesting(dae, element, parent);
    if (!element->made)
        kiln_collada_read_steps(dae, element);
    const kiln_affine transform = kiln_collada_transform_at(element, 0);
    const kiln_placement placement = kiln_affine_placement(transform);
    const uint32_t number =
        kiln_placement_is_sheared(&placement) && kiln_builder_ok(dae->builder)
            ? kiln_builder_add_placed_node(dae->builder, parent, placement, name_of(element))
            : kiln_builder_add_node(dae->builder, parent, kiln_affine_matrix(transform), name_of(element));
    if (!element->made)
        element->made = kiln_arena_copy(&dae->arena, &number, sizeof number);
    const kiln_collada_node node = { element, parent, node_at(dae, parent)->depth + 1,
                                     node_at(dae, parent)->is_hidden || is_marked_hidden(element),
                                     kiln_affine_multiply(node_at(dae, parent)->world, transform) };
    kiln_builder_append(dae->builder, &dae->nodes, &node, 1);
}

static void add_children(kiln_collada *dae, uint32_t parent)
{
    const kiln_xml *element = node_at(dae, parent)->element;
    KILN_XML_EACH(child, element, "node")
        add_child(dae, child, parent);
    KILN_XML_EACH(instance, element, "instance_node")
        add_child(dae, kiln_collada_follow(dae, instance, "url", "node"), parent);
}

static void show_instance(kiln_collada *dae, const kiln_xml *instance, const char *kind, uint32_t node)
{
    const kiln_collada_mesh *mesh =
        kiln_collada_mesh_of(dae, kiln_collada_follow(dae, instance, "url", kind));
    if (!mesh || !kiln_builder_ok(dae->builder))
        return;
    kiln_instance use = { .part = { .node = node, .first_morph = mesh->first_morph } };
    if (mesh->skin)
        use.part.first_bone = kiln_collada_add_bones(dae, mesh, instance, node);
    else
        kiln_points_place(&mesh->points, &use, node_at(dae, node)->world, KILN_AFFINE_IDENTITY);
    kiln_array_for_each(kiln_collada_submesh, each, mesh->submeshes) {
        use.part.material.id = kiln_collada_add_material(dae, instance, each);
        kiln_submesh_show(&each->submesh, use);
    }
}

static void show_instances(kiln_collada *dae, uint32_t node)
{
    for (const kiln_xml *child = node_at(dae, node)->element->children; child; child = child->next)
        if (kiln_xml_is(child, "instance_geometry"))
            show_instance(dae, child, "geometry", node);
        else if (kiln_xml_is(child, "instance_controller"))
            show_instance(dae, child, "controller", node);
}

static kiln_xml *choose_scene(const kiln_collada *dae)
{
    const kiln_xml *instance = kiln_xml_child(kiln_xml_child(dae->root, "scene"), "instance_visual_scene");
    kiln_xml *scene = kiln_collada_find(dae, "visual_scene", kiln_xml_attribute(instance, "url"));
    return scene ? scene : kiln_xml_descendant(dae->root, "visual_scene");
}

void kiln_collada_add_scene(kiln_collada *dae, kiln_affine root)
{
    const kiln_collada_node scene = { .element = choose_scene(dae), .world = root };
    if (!scene.element) {
        kiln_builder_fail(dae->builder, KILN_ERR_FILE, "it has no <visual_scene> to say what is shown");
        return;
    }
    kiln_builder_add_node(dae->builder, 0, kiln_affine_matrix(root), name_of(scene.element));
    kiln_builder_append(dae->builder, &dae->nodes, &scene, 1);
    for (uint32_t node = 1; node <= dae->nodes.count && kiln_builder_ok(dae->builder); node++)
        add_children(dae, node);
    for (uint32_t node = 1; node <= dae->nodes.count && kiln_builder_ok(dae->builder); node++)
        if (!node_at(dae, node)->is_hidden)
            show_instances(dae, node);
}
