/* samples.h: random, valid values of any layout in the schema. */
#pragma once

#include "schema.h"
#include "testing.h"

enum { SAMPLE_LIST_ITEMS = 3 };

/* A value, and everything that it points to. */
typedef struct {
    _Alignas(max_align_t) char value[sizeof(kiln_body) + KILN_MAX_ITEM_BYTES];
    _Alignas(max_align_t) char lists[4 * SAMPLE_LIST_ITEMS * KILN_MAX_ITEM_BYTES];
    size_t list_bytes;
} sample;

/* With `full`, no field is left at its default and no list is empty. */
void sample_fill(sample *out, const kiln_layout *layout, rng *d, bool full);

/* One live handle of each kind, whose id is the kind itself. Finish its slots afterwards. */
kiln_handles sample_handles(void);

/* The body of every message and the item of every record in turn, and then NULL. */
const kiln_layout *nth_layout(size_t n);

uint32_t count_names(const kiln_field *field);
