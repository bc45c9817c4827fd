/* overlay_items.h: a frame's quads and texts, checked and in order. */
#pragma once

#include "resource/resource.h"

typedef struct {
    kiln_blob string; /* NULL for a quad */
    union {
        kiln_quad quad;
        kiln_text text;
    };
} kiln_overlay_item;

/* Zero is ready for use. */
typedef struct {
    KILN_ARRAY(kiln_overlay_item) list;
    kiln_blob strings; /* those that no text has taken yet */
    size_t quads, texts, text_bytes;
} kiln_overlay_items;

void kiln_overlay_items_clear(kiln_overlay_items *items);
/* Takes a record of quads, of strings or of texts. The items then point into it. */
kiln_status kiln_overlay_items_add(kiln_overlay_items *items, const kiln_store *store,
                                   const kiln_record *record, kiln_error *err);
kiln_status kiln_check_text_bytes(size_t bytes, kiln_error *err);
