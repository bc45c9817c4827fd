/* table.h: a PLY file is a series of tables, called elements, in text or binary. This reads their rows. */
#pragma once

#include "model/form.h"

typedef struct kiln_ply_type kiln_ply_type;

typedef struct {
    const char *name;                       /* a word, which need not end in a zero */
    const kiln_ply_type *type, *count_type; /* only a list has the second */
    size_t first, count;                    /* its values in the latest row */
} kiln_ply_property;

typedef struct {
    const char *name; /* a word */
    size_t rows;
    kiln_buffer properties; /* kiln_ply_property */
} kiln_ply_element;

typedef struct {
    kiln_form *form;
    kiln_buffer elements; /* kiln_ply_element */
    const char *texture;  /* a file's name, or NULL */
    enum { KILN_PLY_UNKNOWN, KILN_PLY_TEXT, KILN_PLY_LITTLE_ENDIAN, KILN_PLY_BIG_ENDIAN } encoding;
    const char *at, *end;
    kiln_buffer row; /* double */
} kiln_ply;

/* Reads the header, and checks that the file is long enough for the rows that it promises. */
void kiln_ply_init(kiln_ply *ply, kiln_form *form, kiln_file file);
void kiln_ply_finish(kiln_ply *ply);

/* The first of the names, which are separated by spaces, that the element has as a list or as a scalar. */
const kiln_ply_property *kiln_ply_find(const kiln_ply_element *element, const char *names, bool is_list);
/* The value that means 1, if the property is a colour. */
double kiln_ply_full_scale(const kiln_ply_property *property);

/* Every row of every element must be read, in order. `row` is for messages. */
bool kiln_ply_read_row(kiln_ply *ply, kiln_ply_element *element, size_t row);

static inline const double *kiln_ply_values(const kiln_ply *ply, const kiln_ply_property *property)
{
    return KILN_AT(double, &ply->row, property->first);
}
