/* parser.h: what the readers of OBJ's statements share. Each takes the text after its keyword. */
#pragma once

#include "obj.h"

/* How the corners use one of the lists. A line of 0 is none. */
typedef struct {
    uint32_t highest;
    size_t highest_line, zero_line;
} kiln_obj_uses;

typedef struct {
    kiln_obj *obj;
    const char *line;
    size_t line_number;
    const char *group, *material; /* the latest */
    kiln_obj_uses uses[KILN_OBJ_LISTS];
    bool has_lacked_numbers;
} kiln_obj_parser;

typedef void kiln_obj_statement(kiln_obj_parser *p, const char *text);

static inline bool kiln_obj_is_line_end(const char *text)
{
    return !*text || *text == '#';
}

/* A short line can take much more memory than its text, so each list is held to the limit as it grows. */
#define kiln_obj_append(obj, array, from, n)                                                                 \
    kiln_obj_append_untyped((obj)->builder, KILN_UNTYPED(array), true ? (from) : (array)->items, n)
static inline void kiln_obj_append_untyped(kiln_builder *builder, kiln_untyped_array *array,
                                           size_t item_bytes, const void *from, size_t n)
{
    if (array->count + n <= array->capacity || kiln_builder_has_room(builder, array->count + n, item_bytes))
        kiln_builder_append_untyped(builder, array, item_bytes, from, n);
}

/* ---- vertices.c ---- */

kiln_obj_statement kiln_obj_read_position, kiln_obj_read_uv, kiln_obj_read_normal;
/* At the end of the file, when their scale is known. */
void kiln_obj_decode_colors(kiln_obj *obj);

/* ---- elements.c ---- */

kiln_obj_statement kiln_obj_read_face, kiln_obj_read_polyline, kiln_obj_read_points;
/* At the end of the file, since a face may come before its vertices. */
void kiln_obj_resolve_indices(const kiln_obj_parser *p);
