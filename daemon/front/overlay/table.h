/* table.h: a hash table from 128-bit keys to the items of an array. It only grows, until it is emptied.
 * Zero is an empty table. */
#pragma once

#include "buffer.h"

typedef struct {
    uint64_t low, high;
} kiln_table_key;
typedef KILN_ARRAY(struct kiln_table_slot) kiln_table_slots;

typedef struct {
    kiln_table_slots slots;
    kiln_buffer items;
} kiln_table;

/* NULL if it is not there. Items move when one is added. */
void *kiln_table_find(const kiln_table *table, kiln_table_key key);
/* Copies in the item of a new key. All of a table's items have one size. NULL if memory runs out. */
void *kiln_table_add(kiln_table *table, kiln_table_key key, const void *item, size_t size);
size_t kiln_table_bytes(const kiln_table *table);
void kiln_table_finish(kiln_table *table);
