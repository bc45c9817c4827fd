#include "table.h"

typedef struct kiln_table_slot {
    kiln_table_key key;
    size_t place; /* its item's offset, plus 1; 0 if it is free */
} slot;

enum { LEAST_SLOTS = 256 };

/* The key's own slot, or the free one where it would go. */
static slot *probe(const kiln_table_slots *slots, kiln_table_key key)
{
    const uint64_t golden = 0x9e3779b97f4a7c15, mixed = (key.low ^ key.high * golden) * golden;
    const size_t count = slots->count;
    for (size_t i = mixed >> (64 - __builtin_ctzll(count));; i = (i + 1) & (count - 1)) {
        slot *at = &slots->items[i];
        if (!at->place || (at->key.low == key.low && at->key.high == key.high))
            return at;
    }
}

void *kiln_table_find(const kiln_table *table, kiln_table_key key)
{
    const size_t place = table->slots.count ? probe(&table->slots, key)->place : 0;
    return place ? kiln_buffer_at(&table->items, place - 1) : NULL;
}

static bool widen(kiln_table *table)
{
    kiln_table_slots wider = { 0 };
    if (!kiln_array_resize(&wider, KILN_MAX(table->slots.count * 2, LEAST_SLOTS)))
        return false;
    kiln_array_for_each(const slot, old, &table->slots)
        if (old->place)
            *probe(&wider, old->key) = *old;
    kiln_array_finish(&table->slots);
    table->slots = wider;
    return true;
}

void *kiln_table_add(kiln_table *table, kiln_table_key key, const void *item, size_t size)
{
    const size_t offset = table->items.size;
    if (offset / size * 2 >= table->slots.count && !widen(table))
        return NULL;
    void *added = kiln_buffer_append(&table->items, item, size);
    if (added)
        *probe(&table->slots, key) = (slot){ key, offset + 1 };
    return added;
}

size_t kiln_table_bytes(const kiln_table *table)
{
    return kiln_array_bytes(&table->slots) + table->items.size;
}

void kiln_table_finish(kiln_table *table)
{
    kiln_array_finish(&table->slots);
    kiln_buffer_finish(&table->items);
}
