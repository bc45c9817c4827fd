#include "vertices.h"
#include "items.h"
#include "vector.h"

/* True for nearly every good vertex and for no bad one. Anything times 0 is 0, but for NaN and infinity. */
static bool is_plainly_good(const kiln_vertex *vertex)
{
    const f4 color = load4(vertex->color);
    return all4((load4(vertex) * 0 + color * 0 + vertex->uv[1] * 0 == 0) & (color >= 0));
}

kiln_status kiln_vertex_source_set(kiln_vertex_source *source, const kiln_store *store,
                                   const kiln_record *record, kiln_error *err)
{
    if (record->type == KILN_RECORD_INDEX) {
        source->indices = *record;
        return KILN_OK;
    }
    source->indices.type = source->vertices.count = 0;
    KILN_TRY(kiln_check_item_count(record, 0, KILN_MAX_CORNERS, err));
    kiln_vertex *out = kiln_array_grow(&source->vertices, record->count);
    if (!out)
        return kiln_fail_memory(err);
    const bool same_size = record->stride == sizeof *out;
    if (same_size)
        memcpy(out, record->items, record->count * sizeof *out);
    for (size_t i = 0; i < record->count; i++)
        if (!same_size || !is_plainly_good(&out[i]))
            KILN_TRY(kiln_read_item(store, record, i, i, &out[i], err));
    return KILN_OK;
}

kiln_status kiln_vertex_source_expand(const kiln_vertex_source *source, kiln_span range,
                                      kiln_vertex_array *corners, kiln_span *out, kiln_error *err)
{
    const kiln_record *indices = source->indices.type ? &source->indices : NULL;
    const size_t there = indices ? indices->count : source->vertices.count;
    const size_t count = range.count ? range.count : there - KILN_MIN(range.first, there);
    if (range.first + count > there || count % 3)
        return kiln_fail(err, KILN_ERR_INVALID,
                         "it takes %zu %s from %u, and there are %zu; use whole triangles of the latest ones",
                         count, indices ? "indices" : "vertices", range.first, there);
    if (corners->count + count > KILN_MAX_CORNERS)
        return kiln_fail(err, KILN_ERR_LIMIT, "the frame has more than %d triangles of this kind",
                         KILN_MAX_CORNERS / 3);
    *out = (kiln_span){ corners->count, count };
    kiln_vertex *corner = kiln_array_grow(corners, count);
    if (!corner)
        return kiln_fail_memory(err);
    for (size_t i = range.first; i < range.first + count; i++) {
        uint32_t index = i;
        if (indices)
            memcpy(&index, indices->items + i * indices->stride, sizeof index);
        if (index >= source->vertices.count)
            return kiln_fail(err, KILN_ERR_INVALID, "index %zu is %u, but there are %zu vertices", i, index,
                             source->vertices.count);
        *corner++ = source->vertices.items[index];
    }
    return KILN_OK;
}
