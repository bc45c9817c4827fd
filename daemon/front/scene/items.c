#include "items.h"
#include "misuse.h"

static kiln_status check_item(const kiln_store *store, kiln_record_type type, const void *item,
                              kiln_error *err)
{
    KILN_TRY(kiln_layout_check(kiln_record_layout(type), item, &store->handles, err));
    return store->is_replay ? KILN_OK : kiln_misuse_check_item(type, item, err);
}

kiln_status kiln_read_item(const kiln_store *store, const kiln_record *record, size_t index, size_t number,
                           void *out, kiln_error *err)
{
    const kiln_layout *layout = kiln_record_layout(record->type);
    kiln_status status =
        kiln_struct_read(out, layout->size, record->items + index * record->stride, record->stride, err);
    if (!status && (status = check_item(store, record->type, out, err)))
        kiln_error_prefix(err, ": ");
    if (status)
        kiln_error_prefix(err, "%s %zu", layout->name, number);
    return status;
}

kiln_status kiln_read_list(const kiln_store *store, const kiln_record *record, kiln_untyped_array *list,
                           size_t item_bytes, size_t most, kiln_error *err)
{
    const kiln_layout *layout = kiln_record_layout(record->type);
    const size_t before = list->count;
    if (before + record->count > most)
        return kiln_fail(err, KILN_ERR_LIMIT, "the frame has %zu %ss or more; the limit is %zu",
                         before + record->count, layout->name, most);
    char *out = kiln_untyped_grow(list, item_bytes, record->count);
    if (!out)
        return kiln_fail_memory(err);
    for (size_t i = 0; i < record->count; i++)
        KILN_TRY(kiln_read_item(store, record, i, before + i, out + i * item_bytes, err));
    return KILN_OK;
}
