/* axes.c: id's axes become ours. Their x, y and z are our z, x and y, so the turn only reorders numbers. */
#include "mesh.h"
#include "motion.h"
#include "vectors.h"

void kiln_turn_vector(float *v)
{
    kiln_vec3_store(v, 0, (vec3s){ { v[1], v[2], v[0] } });
}

void kiln_turn_matrix(float *m)
{
    const mat4s old = kiln_matrix_load(m, 0);
    for (size_t column = 0; column < 4; column++) {
        memcpy(m + 4 * column, old.raw[column < 3 ? (column + 1) % 3 : 3], sizeof(vec4));
        kiln_turn_vector(m + 4 * column);
    }
}

static void turn_array(kiln_builder *builder, const float **array, size_t count, size_t width)
{
    float *turned = *array ? kiln_builder_alloc(builder, count, width * sizeof *turned) : NULL;
    if (!turned)
        return;
    *array = memcpy(turned, *array, count * width * sizeof *turned);
    for (size_t i = 0; i < count; i++)
        kiln_turn_vector(turned + i * width);
}

static void turn_mesh(kiln_builder *builder, kiln_builder_mesh *mesh)
{
    kiln_mesh_desc *desc = &mesh->desc;
    const size_t offsets = (size_t)desc->vertex_count * desc->morph_count;
    kiln_turn_vector(mesh->min.raw);
    kiln_turn_vector(mesh->max.raw);
    turn_array(builder, &desc->positions, desc->vertex_count, 3);
    turn_array(builder, &desc->normals, desc->vertex_count, 3);
    turn_array(builder, &desc->tangents, desc->vertex_count, 4);
    turn_array(builder, &desc->morph_positions, offsets, 3);
    turn_array(builder, &desc->morph_normals, offsets, 3);
    turn_array(builder, &desc->morph_tangents, offsets, 3);
}

static void turn_over(kiln_builder *builder, kiln_mesh_desc *desc)
{
    const uint32_t corners = kiln_mesh_corners(desc);
    uint32_t *indices = kiln_builder_alloc(builder, corners, sizeof *indices);
    const uint32_t width = kiln_primitive_corners(desc->primitive);
    for (size_t i = 0; indices && i < corners; i++)
        indices[i] = kiln_mesh_vertex(desc, i - i % width + (width - i % width) % width);
    desc->indices = indices;
    desc->index_count = corners;
}

static void turn_channel(kiln_builder *builder, const kiln_channel *channel)
{
    const size_t count =
        (size_t)channel->key_count * (channel->interpolation == KILN_INTERPOLATION_CUBIC ? 3 : 1);
    for (size_t i = 0; channel->property <= KILN_PROPERTY_TRANSFORM && i < count; i++) {
        float *value = &builder->keys.items[channel->values + i * kiln_channel_width(channel)];
        (channel->property == KILN_PROPERTY_TRANSFORM ? kiln_turn_matrix : kiln_turn_vector)(value);
    }
}

/* A camera still looks down its own -Z, with +Y up, so only its own axes are turned. */
static void turn_camera(kiln_builder *builder, uint32_t node)
{
    const mat4s theirs_from_ours = { .m01 = 1, .m12 = 1, .m20 = 1, .m33 = 1 };
    float *transform = builder->nodes.items[node - 1].transform;
    const mat4s turned = glms_mat4_mul(kiln_matrix_load(transform, 0), theirs_from_ours);
    memcpy(transform, &turned, sizeof turned);
    builder->worlds.items[node - 1] = glms_mat4_mul(kiln_builder_world(builder, node), theirs_from_ours);
}

static void turn_all(kiln_builder *builder)
{
    kiln_array_for_each(kiln_builder_mesh, mesh, &builder->meshes)
        turn_mesh(builder, mesh);
    kiln_array_for_each(kiln_node, node, &builder->nodes) {
        kiln_turn_matrix(node->transform);
        kiln_turn_vector(node->translation);
        kiln_turn_vector(node->rotation);
        kiln_turn_vector(node->scale);
    }
    kiln_array_for_each(mat4s, world, &builder->worlds)
        kiln_turn_matrix((float *)world);
    kiln_array_for_each(kiln_bone, bone, &builder->bones)
        kiln_turn_matrix(bone->inverse_bind);
    kiln_array_for_each(const kiln_channel, channel, &builder->channels)
        turn_channel(builder, channel);
}

void kiln_builder_turn_from_id(kiln_builder *builder)
{
    kiln_array_for_each(kiln_builder_mesh, mesh, &builder->meshes)
        turn_over(builder, &mesh->desc);
    if (!builder->keeps_axes) {
        turn_all(builder);
        return;
    }
    kiln_array_for_each(const kiln_builder_camera, camera, &builder->cameras)
        turn_camera(builder, camera->node);
}
