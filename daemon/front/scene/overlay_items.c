#include "overlay_items.h"
#include "items.h"
#include "vector.h"

#include <string.h>

kiln_status kiln_check_text_bytes(size_t bytes, kiln_error *err)
{
    if (bytes > KILN_MAX_TEXT_BYTES)
        return kiln_fail(err, KILN_ERR_LIMIT, "there are %zu bytes of text or more; the limit is %d", bytes,
                         KILN_MAX_TEXT_BYTES);
    return KILN_OK;
}

static kiln_status take_string(kiln_overlay_items *items, kiln_blob *out, kiln_error *err)
{
    const char *start = items->strings.data, *end = start ? memchr(start, 0, items->strings.size) : NULL;
    if (!end)
        return kiln_fail(err, KILN_ERR_INVALID,
                         "it has no string: a strings record must come first, with a zero byte after each");
    *out = (kiln_blob){ start, end - start };
    items->strings = (kiln_blob){ end + 1, items->strings.size - out->size - 1 };
    return kiln_check_text_bytes(items->text_bytes += out->size + 1, err);
}

static kiln_status take_quad(const kiln_overlay_items *items, const kiln_store *store,
                             kiln_overlay_item *item, kiln_error *err)
{
    item->target = item->quad.target;
    if (items->quads >= KILN_MAX_QUADS)
        return kiln_fail(err, KILN_ERR_LIMIT, "a frame's limit is %d quads", KILN_MAX_QUADS);
    return kiln_check_sampled(store, item->quad.texture, err);
}

static kiln_status take_triangles(kiln_overlay_items *items, const kiln_store *store,
                                  const kiln_vertex_source *vertices, kiln_overlay_item *item,
                                  kiln_error *err)
{
    kiln_triangles_2d *given = &item->triangles;
    item->target = given->target;
    if (items->batches >= KILN_MAX_QUADS)
        return kiln_fail(err, KILN_ERR_LIMIT, "a frame's limit is %d of these", KILN_MAX_QUADS);
    if (given->material.id && (given->texture.id || given->blend || given->flags))
        return kiln_fail(err, KILN_ERR_INVALID,
                         "they have a material, so they cannot have a texture, a blend or flags");
    KILN_TRY(kiln_check_sampled(store, given->texture, err));
    kiln_span corners;
    KILN_TRY(kiln_vertex_source_expand(vertices, (kiln_span){ given->first, given->count }, &items->corners,
                                       &corners, err));
    given->first = corners.first;
    given->count = corners.count;
    for (size_t i = corners.first; i < items->corners.count; i++)
        if (!all4(load4(items->corners.items[i].color) < 2))
            return kiln_fail(err, KILN_ERR_INVALID, "a vertex has a colour of 2 or more; in 2D, use 0 to 1");
    return KILN_OK;
}

static kiln_status take_item(kiln_overlay_items *items, const kiln_store *store,
                             const kiln_vertex_source *vertices, kiln_overlay_item *item, kiln_error *err)
{
    if (item->type == KILN_RECORD_QUAD)
        return take_quad(items, store, item, err);
    if (item->type == KILN_RECORD_TRIANGLES_2D)
        return take_triangles(items, store, vertices, item, err);
    item->target = item->text.target;
    return take_string(items, &item->string, err);
}

kiln_status kiln_overlay_items_add(kiln_overlay_items *items, const kiln_store *store,
                                   const kiln_record *record, const kiln_vertex_source *vertices,
                                   kiln_error *err)
{
    if (record->type == KILN_RECORD_STRINGS) {
        items->strings = (kiln_blob){ record->items, (size_t)record->count * record->stride };
        return KILN_OK;
    }
    size_t *number = record->type == KILN_RECORD_QUAD   ? &items->quads
                     : record->type == KILN_RECORD_TEXT ? &items->texts
                                                        : &items->batches;
    for (size_t i = 0; i < record->count; i++, ++*number) {
        kiln_overlay_item *item = kiln_array_push(&items->list);
        if (!item)
            return kiln_fail_memory(err);
        item->type = record->type;
        KILN_TRY(kiln_read_item(store, record, i, *number, &item->quad, err));
        KILN_TRY(kiln_blame_item(take_item(items, store, vertices, item, err), record->type, *number, err));
    }
    return KILN_OK;
}

void kiln_overlay_items_clear(kiln_overlay_items *items)
{
    kiln_array_clear(&items->list);
    kiln_array_clear(&items->corners);
    *items = (kiln_overlay_items){ .list = items->list, .corners = items->corners };
}
