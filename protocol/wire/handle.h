/* handle.h: one session's handles. The client picks them and the daemon checks them, with this same table.
 *
 * A handle is generation * 2^20 + slot. A slot is used again only with a higher generation, so a stale
 * handle never names a new resource. Handles stay under 2^53, which any JSON library holds exactly. */
#pragma once

#include "buffer.h"
#include "fail.h"

enum { KILN_SLOT_BITS = 20 };
#define KILN_MAX_HANDLE ((1ULL << 53) - 1)

/* Bits, so that a field can accept several. */
typedef enum {
    KILN_KIND_MESH = 1,
    KILN_KIND_TEXTURE = 2,
    KILN_KIND_MATERIAL = 4,
    KILN_KIND_MODEL = 8,
    KILN_KIND_ENVIRONMENT = 16,
    KILN_KIND_TARGET = 32,
    KILN_KIND_SHADER = 64,
    KILN_KIND_FONT = 128,
    KILN_KIND_GROUP = 256,
    KILN_KIND_ANY = 511
} kiln_kind;

typedef struct {
    uint64_t id;   /* the latest handle in this slot */
    uint32_t kind; /* 0 once destroyed */
    void *object;
} kiln_slot;

typedef struct {
    KILN_ARRAY(kiln_slot) slots;
} kiln_handles;

static inline uint32_t kiln_handle_slot(uint64_t id)
{
    return (uint32_t)(id & ((1U << KILN_SLOT_BITS) - 1));
}

/* NULL unless the handle is live and of one of the kinds. */
static inline void *kiln_handles_find(const kiln_handles *handles, uint64_t id, uint32_t kinds)
{
    if (kiln_handle_slot(id) >= handles->slots.count)
        return NULL;
    const kiln_slot *slot = &handles->slots.items[kiln_handle_slot(id)];
    return slot->id == id && (slot->kind & kinds) ? slot->object : NULL;
}

/* Says why kiln_handles_find would give NULL. The message reads on from a field's name: " is 5, ...". */
kiln_status kiln_handles_check(const kiln_handles *handles, uint64_t id, uint32_t kinds, kiln_error *err);
/* Checks that a new resource may take this handle, and makes room, so that kiln_handles_put cannot fail. */
kiln_status kiln_handles_prepare(kiln_handles *handles, uint64_t id, kiln_error *err);
void kiln_handles_put(kiln_handles *handles, uint64_t id, kiln_kind kind, void *object);
/* Returns the object of a live handle. */
void *kiln_handles_remove(kiln_handles *handles, uint64_t id);

/* The name of the lowest bit. */
const char *kiln_kind_name(uint32_t kinds);
