#include "repeats.h"

#include <stdlib.h>

enum { TABLE_BITS = 15 };

static bool are_equal(const struct meshopt_Stream *streams, size_t count, size_t a, size_t b)
{
    uint32_t differences = 0;
    for (const struct meshopt_Stream *stream = streams; stream < streams + count; stream++)
        for (size_t at = 0; at < stream->size; at += sizeof differences) {
            uint32_t bits[2];
            memcpy(&bits[0], (const char *)stream->data + a * stream->stride + at, sizeof *bits);
            memcpy(&bits[1], (const char *)stream->data + b * stream->stride + at, sizeof *bits);
            differences |= bits[0] ^ bits[1];
        }
    return !differences;
}

uint32_t *kiln_mesh_index_repeats(kiln_form *form, const kiln_mesh_desc *mesh,
                                  const struct meshopt_Stream *streams, size_t count)
{
    if (mesh->indices || mesh->vertex_count < 1 << TABLE_BITS)
        return NULL;
    uint32_t *indices = kiln_form_scratch(form, mesh->vertex_count, sizeof *indices);
    uint32_t *recent = kiln_form_scratch(form, 1 << TABLE_BITS, sizeof *recent);
    for (size_t i = 0; indices && recent && i < mesh->vertex_count; i++) {
        uint32_t *slot = &recent[kiln_hash_position(mesh->positions + 3 * i) >> (64 - TABLE_BITS)];
        if (!are_equal(streams, count, *slot, i))
            *slot = i;
        indices[i] = *slot;
    }
    free(recent);
    return indices;
}
