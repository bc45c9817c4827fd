/* record.h: the tree of records that an FBX file is, whether binary or text. */
#pragma once

#include "arena.h"

enum { KILN_FBX_MAX_NESTING = 64, KILN_FBX_OLDEST_VERSION = 6000 };

/* Its values are sorted into numbers and texts, each in the file's order. An array counts as its numbers, and
 * a lone letter as its code. */
typedef struct kiln_fbx_record {
    const char *name;
    const double *numbers;
    const kiln_bytes *texts;
    size_t number_count, text_count;
    int64_t ids[2]; /* the first two numbers again, with all their digits */
    const struct kiln_fbx_record *children, *next;
} kiln_fbx_record;

/* These take NULL for a record that has nothing. */
const kiln_fbx_record *kiln_fbx_child(const kiln_fbx_record *parent, const char *name);
const kiln_fbx_record *kiln_fbx_next_same_name(const kiln_fbx_record *record);
double kiln_fbx_number(const kiln_fbx_record *record, size_t index, double fallback);
/* "" if it is missing. */
const char *kiln_fbx_text(const kiln_fbx_record *record, size_t index);

static inline size_t kiln_fbx_count(const kiln_fbx_record *record)
{
    return record ? record->number_count : 0;
}

/* A number as an index; one that is negative or huge is past the end of every array. */
static inline uint32_t kiln_fbx_index(double number)
{
    return number >= 0 && number < UINT32_MAX ? (uint32_t)number : UINT32_MAX;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `child` makes a declaration */
#define KILN_FBX_EACH(child, parent, name)                                                                   \
    for (const kiln_fbx_record *child = kiln_fbx_child(parent, name); child;                                 \
         child = kiln_fbx_next_same_name(child))
/* NOLINTEND(bugprone-macro-parentheses) */

/* ---- For the two parsers ---- */

/* The values of the record that is being read. */
typedef struct {
    kiln_arena *arena;
    KILN_ARRAY(double) *numbers;
    KILN_ARRAY(kiln_bytes) *texts;
    kiln_fbx_record *record;
} kiln_fbx_sink;

/* NULL on failure. */
kiln_fbx_record *kiln_fbx_begin_record(kiln_fbx_sink *sink, const char *name, size_t length);
void kiln_fbx_add_number(kiln_fbx_sink *sink, double number, int64_t as_id);
void kiln_fbx_add_text(kiln_fbx_sink *sink, const void *text, size_t size);
void kiln_fbx_end_values(kiln_fbx_sink *sink);

/* The version is as the file gives it: 7400 for 7.4. Each parser gives the first record at the top. */
bool kiln_fbx_is_binary(kiln_file file);
uint32_t kiln_fbx_binary_version(kiln_file file);
const kiln_fbx_record *kiln_fbx_parse_binary(kiln_fbx_sink *sink, kiln_file file);
/* 0 if the text does not say. */
uint32_t kiln_fbx_text_version(kiln_file file);
const kiln_fbx_record *kiln_fbx_parse_text(kiln_fbx_sink *sink, kiln_file file);
