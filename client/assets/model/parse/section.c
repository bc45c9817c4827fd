#include "section.h"

#include <inttypes.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "lumps are read in place");

kiln_bytes kiln_section_rest(kiln_builder *builder, kiln_bytes within, const char *name, int64_t offset)
{
    if ((uint64_t)offset > within.size)
        kiln_builder_fail(builder, KILN_ERR_FILE,
                          "the file is cut off or broken: the offset of %s is %" PRId64
                          ", and there are only %zu bytes",
                          name, offset, within.size);
    return kiln_builder_ok(builder) ? (kiln_bytes){ within.data + offset, within.size - offset }
                                    : (kiln_bytes){ 0 };
}

kiln_bytes kiln_section_bytes(kiln_builder *builder, kiln_bytes within, const char *name, int64_t offset,
                              int64_t count, size_t item_bytes)
{
    /* Exporters leave any offset in an empty section. */
    const kiln_bytes rest = kiln_section_rest(builder, within, name, count ? offset : 0);
    if (count < 0)
        kiln_builder_fail(builder, KILN_ERR_FILE, "the file is broken: the count of %s is %" PRId64, name,
                          count);
    if (item_bytes && (uint64_t)count > rest.size / item_bytes)
        kiln_builder_fail(builder, KILN_ERR_FILE,
                          "the file is cut off or broken: %zu bytes are left for %s (%" PRId64
                          " of %zu bytes)",
                          rest.size, name, count, item_bytes);
    return kiln_builder_ok(builder) ? (kiln_bytes){ rest.data, count * item_bytes } : (kiln_bytes){ 0 };
}

const void *kiln_section_items(kiln_builder *builder, kiln_bytes within, const char *name, int64_t offset,
                               int64_t count, size_t item_bytes)
{
    const kiln_bytes lump = kiln_section_bytes(builder, within, name, offset, count, item_bytes);
    const size_t alignment = KILN_MIN(item_bytes & -item_bytes, sizeof(uint64_t));
    if (!lump.data || !alignment || (uintptr_t)lump.data % alignment == 0)
        return lump.data;
    void *copy = kiln_builder_alloc(builder, lump.size, 1);
    return copy ? memcpy(copy, lump.data, lump.size) : NULL;
}

const char *kiln_section_text(kiln_builder *builder, const char *field, size_t field_bytes)
{
    const size_t length = strnlen(field, field_bytes);
    char *copy = kiln_builder_alloc(builder, length + 1, 1);
    return copy ? memcpy(copy, field, length) : "";
}
