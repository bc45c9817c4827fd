/* journal_sweep.c: finds what is still in use, by marking it. Counting references would not do, since a
 * target's frame may well show the target. */
#include "journal.h"

#include <string.h>

enum { FRAME_BYTES_THAT_COST_ONE = 64, LONGEST_CHAIN = 8 };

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

static bool reach_all(kiln_journal *journal, const kiln_id_array *uses, kiln_id_array *reached);

static bool reach(kiln_journal *journal, uint64_t id, kiln_id_array *reached)
{
    kiln_journal_entry *entry = kiln_journal_find(journal, id, KILN_KIND_ANY);
    journal->sweep_debt++;
    if (!entry || entry->is_reached)
        return true;
    entry->is_reached = kiln_array_append(reached, &id, 1);
    return entry->is_reached && reach_all(journal, &entry->uses, reached);
}

static bool reach_all(kiln_journal *journal, const kiln_id_array *uses, kiln_id_array *reached)
{
    kiln_array_for_each(const uint64_t, used, uses)
        if (!reach(journal, *used, reached))
            return false;
    return true;
}

bool kiln_journal_reach_from_frame(kiln_journal *journal, const kiln_saved *frame, kiln_id_array *reached)
{
    kiln_id_array uses = { 0 };
    const bool listed = list_frame(&uses, frame->records) && reach_all(journal, &uses, reached);
    kiln_array_finish(&uses);
    journal->sweep_debt += (int64_t)(frame->size / FRAME_BYTES_THAT_COST_ONE);
    return listed;
}

bool kiln_journal_reach_from_live(kiln_journal *journal, kiln_id_array *reached)
{
    kiln_array_for_each(const kiln_slot, slot, &journal->entries.slots)
        if (slot->object && !((kiln_journal_entry *)slot->object)->is_destroyed &&
            !reach(journal, slot->id, reached))
            return false;
    return true;
}

void kiln_journal_unmark(kiln_journal *journal, const kiln_id_array *reached)
{
    kiln_array_for_each(const uint64_t, id, reached)
        kiln_journal_find(journal, *id, KILN_KIND_ANY)->is_reached = false;
}

/* `frame` may be NULL. */
static bool visit(kiln_journal *journal, kiln_saved *frame, kiln_id_array *reached)
{
    if (!frame || frame->is_visited)
        return true;
    frame->is_visited = true;
    return kiln_journal_reach_from_frame(journal, frame, reached);
}

/* A destroyed target keeps its frame only if few others lie between it and a live one. Otherwise targets that
 * were each drawn from the last would all stay. */
static bool mark_all(kiln_journal *journal)
{
    kiln_id_array reached = { 0 };
    journal->sweep_debt = (int64_t)journal->entries.slots.count;
    bool marked = kiln_journal_reach_from_live(journal, &reached) && visit(journal, journal->layer, &reached);
    for (size_t next = 0, depth = 0; marked && depth < LONGEST_CHAIN; depth++)
        for (const size_t end = reached.count; marked && next < end; next++)
            marked = visit(journal, kiln_journal_find(journal, reached.items[next], KILN_KIND_ANY)->frame,
                           &reached);
    kiln_array_finish(&reached);
    kiln_array_for_each(const kiln_slot, slot, &journal->entries.slots) {
        kiln_journal_entry *entry = slot->object;
        if (entry && entry->frame && !(entry->is_reached && entry->frame->is_visited))
            kiln_journal_show(journal, &entry->frame, NULL);
    }
    kiln_array_for_each(kiln_saved *, frame, &journal->frames)
        (*frame)->is_visited = false;
    return marked;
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
