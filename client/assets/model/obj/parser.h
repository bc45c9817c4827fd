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
static inline void kiln_obj_append(kiln_obj *obj, kiln_buffer *list, const void *item, size_t bytes)
{
    if (list->size + bytes <= list->capacity || kiln_form_has_room(obj->form, list->size + bytes, 1))
        kiln_form_append(obj->form, list, item, bytes);
}

/* ---- vertices.c ---- */

kiln_obj_statement kiln_obj_read_position, kiln_obj_read_uv, kiln_obj_read_normal;
/* At the end of the file, when their scale is known. */
void kiln_obj_decode_colors(kiln_obj *obj);

/* ---- elements.c ---- */

kiln_obj_statement kiln_obj_read_face, kiln_obj_read_polyline, kiln_obj_read_points;
/* At the end of the file, since a face may come before its vertices. */
void kiln_obj_resolve_indices(const kiln_obj_parser *p);
