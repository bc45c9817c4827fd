/* items.h: the items of a frame's records, read through their layouts, which name any fault. */
#pragma once

#include "resource/resource.h"

/* `number` is what a message calls the item. */
kiln_status kiln_read_item(const kiln_store *store, const kiln_record *record, size_t index, size_t number,
                           void *out, kiln_error *err);
/* Adds all of the record's items to a list that may hold up to `most`. */
kiln_status kiln_read_list(const kiln_store *store, const kiln_record *record, kiln_untyped_array *list,
                           size_t item_bytes, size_t most, kiln_error *err);
