/* mesh.c: meshes from the caller's arrays. A change is checked whole, then sent in chunks. */
#include "check.h"
#include "resource.h"

#include <stdlib.h>
#include <string.h>

/* One of a patch's arrays. */
typedef struct {
    const char *elements;
    size_t width, stride; /* bytes */
    uint32_t first, count;
} span;

static span span_of(const kiln_mesh_patch *patch, kiln_mesh_array array)
{
    const void *arrays[KILN_MESH_ARRAYS] = {
        patch->positions, patch->normals,         patch->tangents,      patch->uv0,           patch->uv1,
        patch->colors,    patch->bones0,          patch->weights0,      patch->bones1,        patch->weights1,
        patch->indices,   patch->morph_positions, patch->morph_normals, patch->morph_tangents
    };
    const size_t width = kiln_array_width(array) * sizeof(float);
    if (array > KILN_INDICES)
        return (span){ arrays[array], width, width, patch->first_offset, patch->offset_count };
    if (array == KILN_INDICES)
        return (span){ arrays[array], width, width, patch->first_index, patch->index_count };
    return (span){ arrays[array], width, patch->vertex_stride ? patch->vertex_stride : width,
                   patch->first_vertex, patch->vertex_count };
}

static kiln_status check_patch(const kiln_mesh_shape *shape, const kiln_mesh_patch *patch, kiln_error *err)
{
    for (uint32_t array = 0; array < KILN_MESH_ARRAYS; array++) {
        const span s = span_of(patch, array);
        if (s.elements && s.stride < s.width)
            return kiln_fail(err, KILN_ERR_INVALID,
                             "vertex_stride is %zu, less than the %zu bytes of one of the %s", s.stride,
                             s.width, kiln_array_names[array]);
        if (s.elements && s.count)
            KILN_TRY(kiln_check_mesh_range(shape, array, s.first, s.count, s.elements, s.stride, err));
    }
    return KILN_OK;
}

/* Up to `most` elements from `done` on. Interleaved ones are packed into *room, which moves on. */
static kiln_blob chunk_of(span s, size_t done, size_t most, char **room)
{
    if (!s.elements || done >= s.count)
        return (kiln_blob){ 0 };
    const size_t count = KILN_MIN(s.count - done, most);
    if (s.stride == s.width)
        return (kiln_blob){ s.elements + done * s.stride, count * s.width };
    for (size_t i = 0; i < count; i++, *room += s.width)
        memcpy(*room, s.elements + (done + i) * s.stride, s.width);
    return (kiln_blob){ *room - count * s.width, count * s.width };
}

/* Arrays that are counted alike travel together: the attributes, the indices, and the morphs. */
static size_t group_of(uint32_t array)
{
    return (array >= KILN_INDICES) + (array > KILN_INDICES);
}

static kiln_status send_patch(kiln_client *client, kiln_mesh mesh, const kiln_mesh_patch *patch,
                              kiln_error *err)
{
    size_t bytes[3] = { 0 }, counts[3] = { 0 }, each[3], done[3] = { 0 };
    for (uint32_t array = 0; array < KILN_MESH_ARRAYS; array++) {
        const span s = span_of(patch, array);
        bytes[group_of(array)] += s.elements ? s.width : 0;
        counts[group_of(array)] = bytes[group_of(array)] ? s.count : 0;
    }
    for (size_t group = 0; group < 3; group++)
        each[group] = KILN_CHUNK_BYTES / KILN_MAX(bytes[group], 1);
    char *packed = malloc(patch->vertex_stride ? KILN_CHUNK_BYTES : 1);
    kiln_status status = packed ? KILN_OK : kiln_fail_memory(err);

    while (!status && memcmp(done, counts, sizeof done) != 0) {
        kiln_mesh_write write = { .first_vertex = patch->first_vertex + done[0],
                                  .first_index = patch->first_index + done[1],
                                  .first_offset = patch->first_offset + done[2] };
        char *room = packed;
        for (uint32_t array = 0; array < KILN_MESH_ARRAYS; array++)
            write.arrays[array] =
                chunk_of(span_of(patch, array), done[group_of(array)], each[group_of(array)], &room);
        for (size_t group = 0; group < 3; group++)
            done[group] = KILN_MIN(done[group] + each[group], counts[group]);
        status = kiln_request_send(client, KILN_MSG_MESH_WRITE, mesh.id, &write, err);
    }
    free(packed);
    return status;
}

static kiln_status create(kiln_client *client, const kiln_mesh_desc *desc, kiln_mesh *out, kiln_error *err)
{
    const kiln_mesh_patch all = { .vertex_count = desc->vertex_count,
                                  .index_count = desc->index_count,
                                  .vertex_stride = desc->vertex_stride,
                                  .positions = desc->positions,
                                  .normals = desc->normals,
                                  .tangents = desc->tangents,
                                  .uv0 = desc->uv0,
                                  .uv1 = desc->uv1,
                                  .colors = desc->colors,
                                  .indices = desc->indices,
                                  .bones0 = desc->bones0,
                                  .weights0 = desc->weights0,
                                  .bones1 = desc->bones1,
                                  .weights1 = desc->weights1,
                                  .offset_count = desc->morph_count * desc->vertex_count,
                                  .morph_positions = desc->morph_positions,
                                  .morph_normals = desc->morph_normals,
                                  .morph_tangents = desc->morph_tangents };
    kiln_shape shape = { .mesh = { desc->primitive, desc->flags, 0, desc->vertex_count, desc->index_count,
                                   desc->label, desc->morph_count } };
    for (uint32_t array = 0; array < KILN_MESH_ARRAYS; array++)
        shape.mesh.arrays |= span_of(&all, array).elements ? 1U << array : 0;

    KILN_TRY(kiln_layout_check(kiln_message_find(KILN_MSG_MESH)->body, &shape.mesh, NULL, err));
    KILN_TRY(kiln_check_mesh_shape(&shape.mesh, err));
    KILN_TRY(check_patch(&shape.mesh, &all, err));
    KILN_TRY(kiln_resource_create(client, KILN_MSG_MESH, &shape.mesh, &shape, &out->id, err));
    kiln_status status = send_patch(client, *out, &all, err);
    if (status) {
        kiln_mesh_destroy(client, *out, NULL);
        out->id = 0;
    }
    return status;
}

kiln_status kiln_mesh_create(kiln_client *client, const kiln_mesh_desc *given, kiln_mesh *out,
                             kiln_error *err)
{
    out->id = 0;
    kiln_mesh_desc desc = { 0 };
    kiln_status status = kiln_desc_read(&desc, sizeof desc, given, err);
    return kiln_resource_prefix_error(status ? status : create(client, &desc, out, err), KILN_KIND_MESH,
                                      desc.label, err);
}

kiln_status kiln_mesh_update(kiln_client *client, kiln_mesh mesh, const kiln_mesh_patch *given,
                             kiln_error *err)
{
    kiln_shape *shape;
    kiln_mesh_patch patch;
    KILN_TRY(kiln_resource_find(client, mesh.id, KILN_KIND_MESH, &shape, err));
    KILN_TRY(kiln_desc_read(&patch, sizeof patch, given, err));
    KILN_TRY(check_patch(&shape->mesh, &patch, err));
    return send_patch(client, mesh, &patch, err);
}

kiln_status kiln_mesh_resize(kiln_client *client, kiln_mesh mesh, uint32_t vertex_count, uint32_t index_count,
                             kiln_error *err)
{
    kiln_shape *shape;
    KILN_TRY(kiln_resource_find(client, mesh.id, KILN_KIND_MESH, &shape, err));
    kiln_mesh_shape next = shape->mesh;
    next.vertex_count = vertex_count;
    next.index_count = index_count;
    KILN_TRY(kiln_check_mesh_resize(&next, err));
    KILN_TRY(kiln_request_send(client, KILN_MSG_MESH_RESIZE, mesh.id, &next, err));
    shape->mesh = next;
    return KILN_OK;
}

kiln_status kiln_mesh_destroy(kiln_client *client, kiln_mesh mesh, kiln_error *err)
{
    return kiln_resource_destroy(client, mesh.id, KILN_KIND_MESH, err);
}
