/* journal_sweep.c: finds what is still in use, by marking it. Counting references would not do, since a
 * target's frame may well show the target. */
#include "journal.h"

#include <string.h>

enum { FRAME_BYTES_THAT_COST_ONE = 64 };

static bool list_struct(kiln_id_array *uses, const kiln_layout *layout, const char *value);

static bool names_resources(const kiln_layout *layout)
{
    for (const kiln_field *field = layout->fields; field->name; field++)
        if (field->kinds || (field->layout && names_resources(field->layout)))
            return true;
    return false;
}

static bool list_items(kiln_id_array *uses, const kiln_layout *layout, kiln_blob items, size_t stride)
{
    const size_t count = stride && layout && names_resources(layout) ? items.size / stride : 0;
    for (size_t i = 0; i < count; i++) {
        _Alignas(max_align_t) char item[KILN_MAX_ITEM_BYTES];
        kiln_struct_read(item, layout->size, (const char *)items.data + i * stride,
                         KILN_MIN(stride, layout->size), NULL);
        if (!list_struct(uses, layout, item))
            return false;
    }
    return true;
}

static bool list_field(kiln_id_array *uses, const kiln_field *field, const char *holder)
{
    const void *at = holder + field->offset;
    const kiln_list_extent *extent = (const void *)(holder + field->count_offset);
    switch (field->type) {
    case KILN_FIELD_HANDLE: return !*(const uint64_t *)at || kiln_array_append(uses, (const uint64_t *)at, 1);
    case KILN_FIELD_STRUCT: return list_struct(uses, field->layout, at);
    case KILN_FIELD_LIST:
        return list_items(uses, field->layout,
                          (kiln_blob){ *(const void *const *)at, (size_t)extent->count * extent->stride },
                          extent->stride);
    default: return true;
    }
}

static bool list_struct(kiln_id_array *uses, const kiln_layout *layout, const char *value)
{
    for (const kiln_field *field = layout->fields; field->name; field++)
        if (!list_field(uses, field, value))
            return false;
    return true;
}

bool kiln_journal_list_uses(kiln_id_array *uses, kiln_message_type type, const kiln_body *body)
{
    if (type == KILN_MSG_GROUP)
        return list_items(uses, kiln_record_layout(KILN_RECORD_ENTITY), body->group.entities,
                          body->group.stride);
    if (type == KILN_MSG_WORLD)
        return list_items(uses, kiln_record_layout(KILN_RECORD_SPRITE), body->world.sprites,
                          body->world.sprite_stride);
    return list_struct(uses, kiln_message_find(type)->body, (const char *)body);
}

static bool list_frame(kiln_id_array *uses, kiln_blob rest)
{
    for (kiln_record record; rest.size && !kiln_record_next(&rest, &record, NULL);)
        if (!list_items(uses, kiln_record_layout(record.type),
                        (kiln_blob){ record.items, (size_t)record.count * record.stride }, record.stride))
            return false;
    return true;
}

/* Returns the work done. */
static int64_t mark(kiln_journal *journal, uint64_t id)
{
    kiln_journal_entry *entry = kiln_journal_find(journal, id, KILN_KIND_ANY);
    int64_t work = 1;
    if (!entry || entry->is_reached)
        return work;
    entry->is_reached = true;
    kiln_array_for_each(const uint64_t, used, &entry->uses)
        work += mark(journal, *used);
    return work;
}

/* A target that only some frame uses loses its own. Otherwise targets that were each drawn from the last
 * would all stay. */
static bool mark_all(kiln_journal *journal)
{
    int64_t work = (int64_t)journal->entries.slots.count;
    kiln_array_for_each(const kiln_slot, slot, &journal->entries.slots)
        if (slot->object && !((kiln_journal_entry *)slot->object)->is_destroyed)
            work += mark(journal, slot->id);
    kiln_array_for_each(const kiln_slot, slot, &journal->entries.slots) {
        kiln_journal_entry *entry = slot->object;
        if (entry && !entry->is_reached)
            kiln_journal_show(journal, &entry->frame, NULL);
    }
    kiln_id_array uses = { 0 };
    bool listed = true;
    kiln_array_for_each(kiln_saved *, frame, &journal->frames) {
        listed = listed && list_frame(&uses, (*frame)->records);
        work += (int64_t)((*frame)->size / FRAME_BYTES_THAT_COST_ONE);
    }
    kiln_array_for_each(const uint64_t, used, &uses)
        work += mark(journal, *used);
    kiln_array_finish(&uses);
    journal->sweep_debt = work;
    return listed;
}

bool kiln_journal_sweep(kiln_journal *journal, kiln_client *client)
{
    if (!mark_all(journal) || !kiln_array_reserve(&client->free_slots, journal->destroyed))
        return false;
    kiln_array_for_each(const kiln_slot, slot, &journal->entries.slots) {
        kiln_journal_entry *entry = slot->object;
        if (entry && entry->is_reached) {
            entry->is_reached = false;
        } else if (entry) {
            *kiln_array_push(&client->free_slots) = kiln_handle_slot(slot->id);
            kiln_journal_entry_destroy(kiln_handles_remove(&journal->entries, slot->id));
            journal->destroyed--;
        }
    }
    return true;
}
