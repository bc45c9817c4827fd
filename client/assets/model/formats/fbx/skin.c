/* skin.c: a skin's clusters, each of which ties some points to a joint. */
#include "fbx.h"

/* A cluster without a joint in the scene moves nothing. */
static const kiln_fbx_node *joint_of(const kiln_fbx_object *cluster)
{
    const kiln_fbx_object *model = kiln_fbx_source(cluster, "Model", NULL);
    return model ? model->node : NULL;
}

static void add_weights(kiln_skin *skin, const kiln_fbx_record *cluster, uint32_t bone)
{
    const kiln_fbx_record *points = kiln_fbx_child(cluster, "Indexes"),
                          *weights = kiln_fbx_child(cluster, "Weights");
    for (size_t i = 0; i < kiln_fbx_count(points); i++) {
        const uint32_t point = kiln_fbx_index(points->numbers[i]);
        if (point < skin->vertex_count)
            kiln_skin_add(skin, point, bone, (float)kiln_fbx_number(weights, i, 0));
    }
}

void kiln_fbx_read_skin(kiln_fbx_mesh *mesh, const kiln_fbx_object *geometry)
{
    const kiln_fbx_object *deformer = kiln_fbx_source(geometry, "Deformer", "Skin");
    const uint32_t count = deformer ? kiln_fbx_count_sources(deformer, "Deformer", "Cluster") : 0;
    if (!count)
        return;
    mesh->skin = deformer;
    kiln_skin skin = kiln_points_begin_skin(&mesh->points, count);
    uint32_t bone = 0;
    KILN_FBX_EACH_SOURCE(cluster, deformer, "Deformer", "Cluster") {
        if (joint_of(cluster->object))
            add_weights(&skin, cluster->object->record, bone);
        bone++;
    }
    kiln_points_end_skin(&mesh->points, &skin);
}

/* From the model's space to the joint's, as they were bound; else as they are at rest. */
static kiln_affine inverse_bind(const kiln_builder *builder, const kiln_fbx_object *cluster, uint32_t joint,
                                uint32_t model)
{
    const kiln_fbx_record *stored = kiln_fbx_child(cluster->record, "Transform");
    if (kiln_fbx_count(stored) >= 16)
        return kiln_affine_from_columns(stored->numbers);
    return kiln_matrix_affine(
        glms_mat4_mul(glms_mat4_inv(kiln_builder_world(builder, joint)), kiln_builder_world(builder, model)));
}

uint32_t kiln_fbx_add_bones(kiln_builder *builder, const kiln_fbx_mesh *mesh, const kiln_fbx_node *node)
{
    const uint32_t first = builder->bones.count + 1;
    const kiln_affine geometric = kiln_fbx_geometric_transform(node->model);
    KILN_FBX_EACH_SOURCE(cluster, mesh->skin, "Deformer", "Cluster") {
        const uint32_t joint = joint_of(cluster->object) ? joint_of(cluster->object)->number : 0;
        kiln_points_add_bone(
            &mesh->points, joint,
            kiln_affine_multiply(inverse_bind(builder, cluster->object, joint, node->number), geometric));
    }
    if (mesh->points.has_loose)
        kiln_points_add_bone(&mesh->points, node->number, geometric);
    return first;
}
