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
    const void *arrays[] = { patch->positions, patch->normals, patch->tangents, patch->uv0,
                             patch->uv1,       patch->colors,  patch->indices };
    const size_t width = kiln_array_width(array) * sizeof(float);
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

static kiln_status send_patch(kiln_client *client, kiln_mesh mesh, const kiln_mesh_patch *patch,
                              kiln_error *err)
{
    size_t vertex_bytes = 0;
    for (uint32_t array = 0; array < KILN_ATTRIBUTES; array++)
        vertex_bytes += span_of(patch, array).elements ? span_of(patch, array).width : 0;
    const size_t vertices = KILN_CHUNK_BYTES / KILN_MAX(vertex_bytes, 1),
                 indices = KILN_CHUNK_BYTES / sizeof(uint32_t);
    const size_t vertex_count = vertex_bytes ? patch->vertex_count : 0,
                 index_count = patch->indices ? patch->index_count : 0;
    char *packed = malloc(patch->vertex_stride ? KILN_CHUNK_BYTES : 1);
    kiln_status status = packed ? KILN_OK : kiln_fail_memory(err);

    for (size_t n = 0; !status && (n * vertices < vertex_count || n * indices < index_count); n++) {
        kiln_mesh_write write = { .first_vertex = patch->first_vertex + KILN_MIN(n * vertices, vertex_count),
                                  .first_index = patch->first_index + KILN_MIN(n * indices, index_count) };
        char *room = packed;
        for (uint32_t array = 0; array < KILN_MESH_ARRAYS; array++) {
            size_t most = array == KILN_INDICES ? indices : vertices;
            write.arrays[array] = chunk_of(span_of(patch, array), n * most, most, &room);
        }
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
                                  .indices = desc->indices };
    kiln_shape shape = { .mesh = { desc->primitive, desc->flags, 0, desc->vertex_count, desc->index_count,
                                   desc->label } };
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
    return kiln_resource_blame(status ? status : create(client, &desc, out, err), KILN_KIND_MESH, desc.label,
                               err);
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
    KILN_TRY(kiln_check_mesh_shape(&next, err));
    KILN_TRY(kiln_request_send(client, KILN_MSG_MESH_RESIZE, mesh.id, &next, err));
    shape->mesh = next;
    return KILN_OK;
}

kiln_status kiln_mesh_destroy(kiln_client *client, kiln_mesh mesh, kiln_error *err)
{
    return kiln_resource_destroy(client, mesh.id, KILN_KIND_MESH, err);
}
