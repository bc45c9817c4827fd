/* section.h: runs of items in a little-endian binary file, checked against its size.
 *
 * Describe an item as a struct with no padding, and read the header as a lump of one item. Counts and offsets
 * may be of any integer type. A failure is the form's, names the lump, and gives NULL or no bytes, as does
 * any call after one. */
#pragma once

#include "builder.h"

/* The bytes of `count` items, from `offset` in `within`. `name` is such as "the triangles". */
kiln_bytes kiln_lump_bytes(kiln_form *form, kiln_bytes within, const char *name, int64_t offset,
                           int64_t count, size_t item_bytes);
/* The same as an array that is aligned, and lasts as long as the form. An empty one is not NULL. */
const void *kiln_lump_items(kiln_form *form, kiln_bytes within, const char *name, int64_t offset,
                            int64_t count, size_t item_bytes);
#define KILN_LUMP(type, form, within, name, offset, count)                                                   \
    ((const type *)kiln_lump_items(form, within, name, offset, count, sizeof(type)))

/* All from `offset` on, for a part of the file whose own offsets count from there. */
kiln_bytes kiln_lump_rest(kiln_form *form, kiln_bytes within, const char *name, int64_t offset);

/* A copy of the text in a field of fixed size, which need not end in a zero. */
const char *kiln_lump_text(kiln_form *form, const char *field, size_t field_bytes);
