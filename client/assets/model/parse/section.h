/* section.h: arrays of items in a little-endian binary file, checked against its size.
 *
 * Describe an item as a struct with no padding, and read the header as a section of one item. Counts and
 * offsets may be of any integer type. A failure is kept in the builder, names the section, and gives NULL or
 * no bytes, as does any call after one. */
#pragma once

#include "builder.h"

/* The bytes of `count` items, from `offset` in `within`. `name` is such as "the triangles". */
kiln_bytes kiln_section_bytes(kiln_builder *builder, kiln_bytes within, const char *name, int64_t offset,
                              int64_t count, size_t item_bytes);
/* The same as an array that is aligned, and lasts as long as the builder. An empty one is not NULL. */
const void *kiln_section_items(kiln_builder *builder, kiln_bytes within, const char *name, int64_t offset,
                               int64_t count, size_t item_bytes);
#define KILN_SECTION(type, builder, within, name, offset, count)                                             \
    ((const type *)kiln_section_items(builder, within, name, offset, count, sizeof(type)))

/* All from `offset` on, for a part of the file whose own offsets count from there. */
kiln_bytes kiln_section_rest(kiln_builder *builder, kiln_bytes within, const char *name, int64_t offset);

/* A copy of the text in a field of fixed size, which need not end in a zero. */
const char *kiln_section_text(kiln_builder *builder, const char *field, size_t field_bytes);
