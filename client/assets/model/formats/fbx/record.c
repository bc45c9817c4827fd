#include "record.h"

#include <string.h>

static const kiln_fbx_record *find_from(const kiln_fbx_record *record, const char *name)
{
    while (record && strcmp(record->name, name) != 0)
        record = record->next;
    return record;
}

const kiln_fbx_record *kiln_fbx_child(const kiln_fbx_record *parent, const char *name)
{
    return parent ? find_from(parent->children, name) : NULL;
}

const kiln_fbx_record *kiln_fbx_next_same_name(const kiln_fbx_record *record)
{
    return record ? find_from(record->next, record->name) : NULL;
}

double kiln_fbx_number(const kiln_fbx_record *record, size_t index, double fallback)
{
    return index < kiln_fbx_count(record) ? record->numbers[index] : fallback;
}

const char *kiln_fbx_text(const kiln_fbx_record *record, size_t index)
{
    return record && index < record->text_count ? (const char *)record->texts[index].data : "";
}

kiln_fbx_record *kiln_fbx_begin_record(kiln_fbx_sink *sink, const char *name, size_t length)
{
    const char *copy = kiln_arena_copy(sink->arena, name, length);
    sink->record = KILN_NEW(kiln_fbx_record, sink->arena, 1);
    sink->numbers->count = sink->texts->count = 0;
    if (sink->record)
        sink->record->name = copy;
    return sink->record;
}

void kiln_fbx_add_number(kiln_fbx_sink *sink, double number, int64_t as_id)
{
    const size_t count = sink->numbers->count;
    if (count < KILN_LENGTH(sink->record->ids))
        sink->record->ids[count] = as_id;
    kiln_builder_append(sink->arena->builder, sink->numbers, &number, 1);
}

void kiln_fbx_add_text(kiln_fbx_sink *sink, const void *text, size_t size)
{
    kiln_builder_append(sink->arena->builder, sink->texts, (&(kiln_bytes){ text, size }), 1);
}

void kiln_fbx_end_values(kiln_fbx_sink *sink)
{
    kiln_fbx_record *record = sink->record;
    if (sink->numbers->count) {
        record->numbers = kiln_arena_copy(sink->arena, sink->numbers->items, kiln_array_bytes(sink->numbers));
        record->number_count = sink->numbers->count;
    }
    if (sink->texts->count) {
        record->texts = kiln_arena_copy(sink->arena, sink->texts->items, kiln_array_bytes(sink->texts));
        record->text_count = sink->texts->count;
    }
}
