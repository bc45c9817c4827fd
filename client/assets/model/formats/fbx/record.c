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

const kiln_fbx_record *kiln_fbx_next_namesake(const kiln_fbx_record *record)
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

kiln_fbx_record *kiln_fbx_begin_record(kiln_fbx_builder *builder, const char *name, size_t length)
{
    const char *copy = kiln_arena_copy(builder->arena, name, length);
    builder->record = KILN_NEW(kiln_fbx_record, builder->arena, 1);
    builder->numbers->count = builder->texts->count = 0;
    if (builder->record)
        builder->record->name = copy;
    return builder->record;
}

void kiln_fbx_add_number(kiln_fbx_builder *builder, double number, int64_t as_id)
{
    const size_t count = builder->numbers->count;
    if (count < KILN_LENGTH(builder->record->ids))
        builder->record->ids[count] = as_id;
    kiln_form_append(builder->arena->form, builder->numbers, &number, 1);
}

void kiln_fbx_add_text(kiln_fbx_builder *builder, const void *text, size_t size)
{
    kiln_form_append(builder->arena->form, builder->texts, (&(kiln_bytes){ text, size }), 1);
}

void kiln_fbx_end_values(kiln_fbx_builder *builder)
{
    kiln_fbx_record *record = builder->record;
    if (builder->numbers->count) {
        record->numbers =
            kiln_arena_copy(builder->arena, builder->numbers->items, kiln_array_bytes(builder->numbers));
        record->number_count = builder->numbers->count;
    }
    if (builder->texts->count) {
        record->texts =
            kiln_arena_copy(builder->arena, builder->texts->items, kiln_array_bytes(builder->texts));
        record->text_count = builder->texts->count;
    }
}
