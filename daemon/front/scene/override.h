/* override.h: what other sessions on a stage have changed of a session's materials. The materials themselves
 * are never touched: each frame draws with altered copies, which so follow the owner's own changes. */
#pragma once

#include "resource/material.h"

typedef struct kiln_kept_override {
    uint32_t author;
    kiln_override given; /* its param is in the next */
    kiln_named_value param;
    uint64_t stamp; /* the list is in the order of these */
} kiln_kept_override;

/* Into the owner's list, or out of it. */
kiln_status kiln_override_keep(kiln_store *owner, uint32_t author, const kiln_override *given, uint64_t stamp,
                               kiln_error *err);
/* Takes out one of the author's; false if there is none. */
bool kiln_override_withdraw_one(kiln_store *owner, uint32_t author, kiln_override *out);

/* The altered copies of one frame. Zero is ready for use. */
typedef struct {
    KILN_ARRAY(struct altered *) copies;
    size_t used;
} kiln_override_cache;

/* The material to draw an entity of `owner` with, and its tint. NULL if memory runs out. */
material_resource *kiln_override_apply(kiln_override_cache *override_cache, const kiln_store *owner,
                                       material_resource *material, uint32_t id, f4 *tint);
void kiln_override_cache_finish(kiln_override_cache *override_cache);
