/* field.h: a struct described as a table, one row a field. Checks, the JSON codec, the settings and the
 * manual's reference all walk these rows, so they cannot drift apart. */
#pragma once

#include "handle.h"
#include "wire.h"

typedef enum {
    KILN_FIELD_UINT,   /* uint32_t from min to max */
    KILN_FIELD_BOOL,   /* uint32_t */
    KILN_FIELD_ENUM,   /* uint32_t: an index into names */
    KILN_FIELD_FLAGS,  /* uint32_t: a bit for each of names */
    KILN_FIELD_FLOAT,  /* count floats, each from min to max */
    KILN_FIELD_DOUBLE, /* finite */
    KILN_FIELD_MATRIX, /* 16 floats: affine, or all 0 */
    KILN_FIELD_HANDLE, /* uint64_t: live, and of one of kinds; with none, another session's */
    KILN_FIELD_TEXT,   /* const char *, or NULL */
    KILN_FIELD_BLOB,   /* kiln_blob */
    KILN_FIELD_STRUCT, /* as layout says */
    KILN_FIELD_LIST    /* a pointer to up to max of layout; a count and a stride lie at count_offset */
} kiln_field_type;

typedef struct kiln_layout kiln_layout;

typedef struct {
    const char *name;
    size_t offset;
    kiln_field_type type;
    uint32_t count;
    double min, max;
    bool required; /* 0 is checked like any other value, where it would otherwise pick the default */
    bool is_color; /* it may overshoot its range by less than 1, as a tween does, and is then clamped */
    uint32_t kinds;
    const char *const *names; /* ends in NULL */
    const kiln_layout *layout;
    size_t count_offset;
    const char *help;
} kiln_field;

struct kiln_layout {
    const char *name;
    size_t size;
    const kiln_field *fields; /* ends in a row with no name */
};

enum { KILN_MAX_ITEM_BYTES = 512 }; /* no item of a list or a record is larger */

/* What a list's count_offset points at. */
typedef struct {
    uint32_t count, stride;
} kiln_list_extent;

/* Copies an item of a checked list, whose stride may not be our size. */
#define KILN_LIST_ITEM(out, items, stride, index)                                                            \
    kiln_struct_read(out, sizeof *(out), (const char *)(items) + (size_t)(index) * (stride), stride, NULL)

/* Checks every field, and names the first bad one by its path. */
kiln_status kiln_layout_check(const kiln_layout *layout, const void *value, const kiln_handles *handles,
                              kiln_error *err);
/* Brings the colours of a checked value into their ranges. */
void kiln_layout_clamp(const kiln_layout *layout, void *value);
/* `value` is the struct that holds the field. */
kiln_status kiln_field_check(const kiln_field *field, const void *value, const kiln_handles *handles,
                             kiln_error *err);
const kiln_field *kiln_layout_find(const kiln_layout *layout, const char *name);
/* The bytes that the field takes in its struct. */
size_t kiln_field_bytes(const kiln_field *field);
/* Writes "a, b or c". */
void kiln_names_join(const char *const *names, char *out, size_t size);

/* Copies a struct written by an older or newer program into ours. Missing fields become 0. Fields that we
 * do not know must be 0: the message then reads on from the struct's name. */
kiln_status kiln_struct_read(void *out, size_t out_size, const void *in, size_t in_size, kiln_error *err);
