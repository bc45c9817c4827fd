#include "overlay_items.h"
#include "items.h"
#include "resource/target.h"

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

static kiln_status check_quad(const kiln_overlay_items *items, const kiln_store *store, const kiln_quad *quad,
                              kiln_error *err)
{
    const target_resource *shown = kiln_handles_find(&store->handles, quad->texture.id, KILN_KIND_TARGET);
    if (shown && !(shown->flags & KILN_TARGET_SAMPLED))
        return kiln_fail(err, KILN_ERR_INVALID, "texture is a target without the flag sampled");
    if (items->quads >= KILN_MAX_QUADS)
        return kiln_fail(err, KILN_ERR_LIMIT, "a frame's limit is %d quads", KILN_MAX_QUADS);
    return KILN_OK;
}

kiln_status kiln_overlay_items_add(kiln_overlay_items *items, const kiln_store *store,
                                   const kiln_record *record, kiln_error *err)
{
    if (record->type == KILN_RECORD_STRINGS) {
        items->strings = (kiln_blob){ record->items, (size_t)record->count * record->stride };
        return KILN_OK;
    }
    const bool quads = record->type == KILN_RECORD_QUAD;
    size_t *number = quads ? &items->quads : &items->texts;
    for (size_t i = 0; i < record->count; i++, ++*number) {
        kiln_overlay_item *out = kiln_array_push(&items->list);
        if (!out)
            return kiln_fail_memory(err);
        KILN_TRY(kiln_read_item(store, record, i, *number, quads ? (void *)&out->quad : &out->text, err));
        const kiln_status status =
            quads ? check_quad(items, store, &out->quad, err) : take_string(items, &out->string, err);
        if (status) {
            kiln_error_prefix(err, "%s %zu: ", quads ? "quad" : "text", *number);
            return status;
        }
    }
    return KILN_OK;
}

void kiln_overlay_items_clear(kiln_overlay_items *items)
{
    kiln_array_clear(&items->list);
    *items = (kiln_overlay_items){ .list = items->list };
}
