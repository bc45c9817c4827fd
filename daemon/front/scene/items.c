#include "items.h"
#include "misuse.h"
#include "resource/target.h"

kiln_status kiln_decode_item(const kiln_record *record, size_t index, size_t number, void *out,
                             kiln_error *err)
{
    const kiln_layout *layout = kiln_record_layout(record->type);
    const kiln_status status =
        kiln_struct_read(out, layout->size, record->items + index * record->stride, record->stride, err);
    if (status)
        kiln_error_prefix(err, "%s %zu", layout->name, number);
    return status;
}

kiln_status kiln_check_item(const kiln_store *store, kiln_record_type type, size_t number, void *item,
                            kiln_error *err)
{
    const kiln_layout *layout = kiln_record_layout(type);
    kiln_status status = kiln_layout_check(layout, item, &store->handles, err);
    if (!status && !store->is_replay)
        status = kiln_misuse_check_item(type, item, err);
    if (status)
        kiln_error_prefix(err, "%s %zu: ", layout->name, number);
    else
        kiln_layout_clamp(layout, item);
    return status;
}

kiln_status kiln_read_item(const kiln_store *store, const kiln_record *record, size_t index, size_t number,
                           void *out, kiln_error *err)
{
    KILN_TRY(kiln_decode_item(record, index, number, out, err));
    return kiln_check_item(store, record->type, number, out, err);
}

kiln_status kiln_check_item_count(const kiln_record *record, size_t before, size_t most, kiln_error *err)
{
    if (before + record->count > most)
        return kiln_fail(err, KILN_ERR_LIMIT, "the frame has %zu %ss or more; the limit is %zu",
                         before + record->count, kiln_record_layout(record->type)->name, most);
    return KILN_OK;
}

kiln_status kiln_check_sampled(const kiln_store *store, kiln_texture texture, kiln_error *err)
{
    const target_resource *target = kiln_handles_find(&store->handles, texture.id, KILN_KIND_TARGET);
    if (target && !(target->flags & KILN_TARGET_SAMPLED))
        return kiln_fail(err, KILN_ERR_INVALID, "texture is a target without the flag sampled");
    return KILN_OK;
}

kiln_status kiln_blame_item(kiln_status status, kiln_record_type type, size_t number, kiln_error *err)
{
    if (status)
        kiln_error_prefix(err, "%s %zu: ", kiln_record_layout(type)->name, number);
    return status;
}
