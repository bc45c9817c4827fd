/* overlay_items.h: a frame's quads, texts and 2D triangles, checked and in order. */
#pragma once

#include "vertices.h"

typedef struct {
    kiln_record_type type;
    kiln_target target; /* 0 for all */
    kiln_blob string;   /* of a text */
    union {
        kiln_quad quad;
        kiln_text text;
        kiln_triangles_2d triangles; /* its `first` and `count` are now of the corners */
    };
} kiln_overlay_item;

/* Zero is ready for use. */
typedef struct {
    KILN_ARRAY(kiln_overlay_item) list;
    kiln_vertex_array corners;
    kiln_blob strings; /* those that no text has taken yet */
    size_t quads, texts, batches, text_bytes;
} kiln_overlay_items;

void kiln_overlay_items_clear(kiln_overlay_items *items);
/* Takes a record of quads, strings, texts or 2D triangles. The items then point into it. */
kiln_status kiln_overlay_items_add(kiln_overlay_items *items, const kiln_store *store,
                                   const kiln_record *record, const kiln_vertex_source *vertices,
                                   kiln_error *err);
kiln_status kiln_check_text_bytes(size_t bytes, kiln_error *err);
