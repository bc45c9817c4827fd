/* items.h: the items of a frame's records, read through their layouts, which name any fault. `number` is what
 * an error calls the item. */
#pragma once

#include "resource/resource.h"

/* Copies an item out of its record. This needs no resources, and checks no values. */
kiln_status kiln_decode_item(const kiln_record *record, size_t index, size_t number, void *out,
                             kiln_error *err);
/* Clamps any colour that overshoots. */
kiln_status kiln_check_item(const kiln_store *store, kiln_record_type type, size_t number, void *item,
                            kiln_error *err);
/* Decodes and checks. */
kiln_status kiln_read_item(const kiln_store *store, const kiln_record *record, size_t index, size_t number,
                           void *out, kiln_error *err);
/* Fails if a frame that has `before` items of the record's type cannot take the record's too. */
kiln_status kiln_check_item_count(const kiln_record *record, size_t before, size_t most, kiln_error *err);
/* Fails if the handle is that of a target which cannot be sampled. */
kiln_status kiln_check_sampled(const kiln_store *store, kiln_texture texture, kiln_error *err);
/* Gives the status back, and if it is a failure, puts the item's name in front of its message. */
kiln_status kiln_blame_item(kiln_status status, kiln_record_type type, size_t number, kiln_error *err);
