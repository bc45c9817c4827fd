#include "handle.h"

#include <inttypes.h>

const char *kiln_kind_name(uint32_t kinds)
{
    static const char *const names[] = { "mesh",   "texture", "material", "model", "environment",
                                         "target", "shader",  "font",     "group" };
    return kinds == KILN_KIND_ANY ? "resource" : names[__builtin_ctz(kinds)];
}

static kiln_slot slot_of(const kiln_handles *handles, uint64_t id)
{
    uint32_t index = kiln_handle_slot(id);
    return index < handles->slots.count ? handles->slots.items[index] : (kiln_slot){ 0 };
}

kiln_status kiln_handles_check(const kiln_handles *handles, uint64_t id, uint32_t kinds, kiln_error *err)
{
    const kiln_slot slot = slot_of(handles, id);
    const char *wanted = kiln_kind_name(kinds);
    if (id == 0)
        return kiln_fail(err, KILN_ERR_INVALID, " is 0; it needs the handle of a %s", wanted);
    if (id > slot.id)
        return kiln_fail(err, KILN_ERR_INVALID, " is %" PRIu64 ", an unknown handle: no such %s was created",
                         id, wanted);
    if (id < slot.id || !slot.kind)
        return kiln_fail(err, KILN_ERR_INVALID, " is %" PRIu64 ", a stale handle: its %s was destroyed", id,
                         wanted);
    if (!(slot.kind & kinds))
        return kiln_fail(err, KILN_ERR_INVALID, " is %" PRIu64 ", the handle of a %s, not of a %s", id,
                         kiln_kind_name(slot.kind), wanted);
    return KILN_OK;
}

kiln_status kiln_handles_prepare(kiln_handles *handles, uint64_t id, kiln_error *err)
{
    const kiln_slot slot = slot_of(handles, id);
    if (id == 0 || id > KILN_MAX_HANDLE)
        return kiln_fail(err, KILN_ERR_INVALID, "handle is %" PRIu64 "; use 1 to 2^53 - 1", id);
    if (slot.kind)
        return kiln_fail(err, KILN_ERR_INVALID, "handle is %" PRIu64 ", but a live %s holds its slot, %u", id,
                         kiln_kind_name(slot.kind), kiln_handle_slot(id));
    if (id <= slot.id)
        return kiln_fail(err, KILN_ERR_INVALID,
                         "handle is %" PRIu64 ", a stale handle; use a later generation, such as %" PRIu64,
                         id, slot.id + (1U << KILN_SLOT_BITS));
    const size_t needed = (size_t)kiln_handle_slot(id) + 1;
    if (needed > handles->slots.count && !kiln_array_resize(&handles->slots, needed))
        return kiln_fail_memory(err);
    return KILN_OK;
}

void kiln_handles_put(kiln_handles *handles, uint64_t id, kiln_kind kind, void *object)
{
    handles->slots.items[kiln_handle_slot(id)] = (kiln_slot){ id, kind, object };
}

void *kiln_handles_remove(kiln_handles *handles, uint64_t id)
{
    kiln_slot *slot = &handles->slots.items[kiln_handle_slot(id)];
    void *object = slot->object;
    *slot = (kiln_slot){ .id = id };
    return object;
}
