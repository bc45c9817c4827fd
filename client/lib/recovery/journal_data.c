/* journal_data.c: the contents of meshes and textures. A buffer ends after the last byte that was written,
 * and all that would follow is zero. */
#include "format.h"
#include "journal.h"

#include <stdlib.h>
#include <string.h>

/* NULL if memory runs out. */
static char *reach(kiln_journal_entry *entry, size_t array, size_t end)
{
    if (!entry->arrays && !(entry->arrays = calloc(KILN_MESH_ARRAYS, sizeof *entry->arrays)))
        return NULL;
    kiln_buffer *buffer = &entry->arrays[array];
    return end <= buffer->size || kiln_buffer_resize(buffer, end) ? buffer->data : NULL;
}

bool kiln_journal_write_mesh(kiln_journal_entry *mesh, const kiln_mesh_write *write)
{
    for (uint32_t array = 0; array < KILN_MESH_ARRAYS; array++) {
        const kiln_blob blob = write->arrays[array];
        if (!blob.size)
            continue;
        const size_t start = (size_t)kiln_write_start(write, array) * kiln_array_width(array) * sizeof(float);
        char *bytes = reach(mesh, array, start + blob.size);
        if (!bytes)
            return false;
        memcpy(bytes + start, blob.data, blob.size);
    }
    return true;
}

void kiln_journal_resize_mesh(kiln_journal_entry *mesh, const kiln_mesh_shape *shape)
{
    json_object_del(mesh->definition->json, "vertex_count"); /* the request leaves out one that is 0 */
    json_object_del(mesh->definition->json, "index_count");
    for (uint32_t array = 0; mesh->arrays && array <= KILN_INDICES; array++) {
        const size_t count = array == KILN_INDICES ? shape->index_count : shape->vertex_count;
        kiln_buffer *buffer = &mesh->arrays[array];
        buffer->size = KILN_MIN(buffer->size, count * kiln_array_width(array) * sizeof(float));
        kiln_buffer_trim(buffer, 0);
    }
}

bool kiln_journal_write_texture(kiln_journal_entry *texture, const kiln_texture_write *write)
{
    if (!write->pixels.size)
        return true;
    const size_t row = write->pixels.size / write->height, pixel = row / write->width,
                 stride = kiln_json_member(texture->definition->json, "width") * pixel;
    char *bytes = reach(texture, 0, (write->y + write->height) * stride);
    for (size_t y = 0; bytes && y < write->height; y++)
        memcpy(bytes + (write->y + y) * stride + write->x * pixel, (const char *)write->pixels.data + y * row,
               row);
    return bytes != NULL;
}

kiln_journal_entry *kiln_journal_copy_texture(const kiln_journal_entry *texture)
{
    kiln_journal_entry *copy = calloc(1, sizeof *copy);
    const kiln_buffer *pixels = texture->arrays;
    if (!copy ||
        !(copy->definition =
              kiln_saved_create(KILN_MSG_TEXTURE, texture->definition->json, (kiln_blob){ 0 }, NULL)) ||
        (pixels && !reach(copy, 0, pixels->size))) {
        kiln_journal_entry_destroy(copy);
        return NULL;
    }
    if (pixels)
        memcpy(copy->arrays->data, pixels->data, pixels->size);
    return copy;
}
