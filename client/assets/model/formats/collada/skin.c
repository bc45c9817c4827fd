/* skin.c: the weights of a <skin>, and the nodes that are its joints. */
#include "collada.h"

#include <string.h>

static const char **joint_names(kiln_collada *dae, const kiln_xml *skin, size_t *count)
{
    return kiln_collada_names(&dae->arena,
                              kiln_collada_input_source(dae, kiln_xml_child(skin, "joints"), "JOINT"), count);
}

/* A joint that the skin lacks, such as -1, moves nothing. */
static void add_weights(kiln_collada *dae, kiln_skin *skin, const kiln_xml *lists,
                        const kiln_index_array *counts, const kiln_index_array *indices)
{
    const kiln_attribute weights =
        kiln_collada_source(dae, kiln_collada_input_source(dae, lists, "WEIGHT"), 1);
    const size_t joint_at = kiln_collada_unsigned(kiln_collada_input(lists, "JOINT"), "offset", 0);
    const size_t weight_at = kiln_collada_unsigned(kiln_collada_input(lists, "WEIGHT"), "offset", 1);
    const size_t stride = KILN_MAX(joint_at, weight_at) + 1, end = indices->count;
    size_t at = 0;
    for (uint32_t point = 0; point < KILN_MIN(counts->count, skin->vertex_count); point++)
        for (uint32_t left = counts->items[point]; left && at + stride <= end; left--, at += stride) {
            const uint32_t *pair = &indices->items[at];
            if (pair[weight_at] < weights.count && pair[joint_at] < skin->loose_bone)
                kiln_skin_add(skin, point, pair[joint_at],
                              (float)weights.values[pair[weight_at] * weights.stride]);
        }
}

void kiln_collada_read_skin(kiln_collada *dae, kiln_collada_mesh *mesh, const kiln_xml *element)
{
    const kiln_xml *lists = kiln_xml_child(element, "vertex_weights");
    kiln_index_array counts = { 0 }, indices = { 0 };
    kiln_collada_indices(dae->builder, kiln_xml_child(lists, "vcount"), &counts);
    kiln_collada_indices(dae->builder, kiln_xml_child(lists, "v"), &indices);
    mesh->skin = element;
    mesh->joints = joint_names(dae, element, &mesh->joint_count);
    kiln_skin skin = kiln_points_begin_skin(&mesh->points, mesh->joint_count);
    add_weights(dae, &skin, lists, &counts, &indices);
    kiln_points_end_skin(&mesh->points, &skin);
    kiln_array_finish(&counts);
    kiln_array_finish(&indices);
}

static uint32_t number_of(const kiln_xml *node)
{
    return kiln_xml_is(node, "node") && node->made ? *(const uint32_t *)node->made : 0;
}

static uint32_t find_below(const kiln_xml *top, const char *attribute, const char *value)
{
    for (const kiln_xml *element = top; element; element = kiln_xml_walk(top, element))
        if (number_of(element) && strcmp(kiln_xml_attribute(element, attribute), value) == 0)
            return number_of(element);
    return 0;
}

/* A joint should be named by its sid within the instance's skeletons, but exporters use any of its names. */
static uint32_t find_joint(const kiln_collada *dae, const kiln_xml *instance, const char *name)
{
    uint32_t node = 0;
    KILN_XML_EACH(skeleton, instance, "skeleton")
        node = node ? node : find_below(kiln_collada_find(dae, "node", skeleton->text), "sid", name);
    node = node ? node : number_of(kiln_collada_find(dae, "node", name));
    node = node ? node : find_below(dae->root, "sid", name);
    return node ? node : find_below(dae->root, "name", name);
}

uint32_t kiln_collada_add_bones(kiln_collada *dae, const kiln_collada_mesh *mesh, const kiln_xml *instance,
                                uint32_t node)
{
    const uint32_t first = dae->builder->bones.count + 1;
    const kiln_attribute inverse_binds = kiln_collada_source(
        dae, kiln_collada_input_source(dae, kiln_xml_child(mesh->skin, "joints"), "INV_BIND_MATRIX"), 16);
    double values[16] = { 1, [5] = 1, [10] = 1, [15] = 1 };
    kiln_collada_numbers(dae->builder, kiln_xml_child(mesh->skin, "bind_shape_matrix"), values, 16);
    const kiln_affine bind_shape = kiln_collada_matrix(values);
    if (inverse_binds.count < mesh->joint_count)
        kiln_builder_fail(dae->builder, KILN_ERR_FILE,
                          "<skin> at line %u has %zu joints, but %zu inverse bind matrices", mesh->skin->line,
                          mesh->joint_count, inverse_binds.count);
    for (size_t i = 0; i < mesh->joint_count && kiln_builder_ok(dae->builder); i++) {
        const uint32_t joint = find_joint(dae, instance, mesh->joints[i]);
        const kiln_affine inverse_bind = kiln_collada_matrix(inverse_binds.values + i * inverse_binds.stride);
        if (!joint)
            kiln_builder_warn(dae->builder, "joint \"%s\" of mesh \"%s\" is not in the scene",
                              mesh->joints[i], mesh->points.desc.label);
        kiln_points_add_bone(&mesh->points, joint ? joint : node,
                             joint ? kiln_affine_multiply(inverse_bind, bind_shape) : KILN_AFFINE_IDENTITY);
    }
    if (mesh->points.has_loose)
        kiln_points_add_bone(&mesh->points, node, KILN_AFFINE_IDENTITY);
    return first;
}
