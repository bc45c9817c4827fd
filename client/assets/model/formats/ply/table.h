/* table.h: a PLY file is a series of tables, called elements, in text or binary. This reads their rows. */
#pragma once

#include "builder.h"

typedef struct {
    const char *name, *other_name;
    uint32_t bytes;
    enum { KILN_PLY_SIGNED, KILN_PLY_UNSIGNED, KILN_PLY_REAL } kind;
} kiln_ply_type;

typedef struct {
    const char *name;                       /* a word, which need not end in a zero */
    const kiln_ply_type *type, *count_type; /* only a list has the second */
    size_t first, count;                    /* its values in the latest row */
} kiln_ply_property;

typedef struct {
    const char *name; /* a word */
    size_t rows;
    KILN_ARRAY(kiln_ply_property) properties;
    bool has_spare_values;
} kiln_ply_element;

typedef struct {
    kiln_builder *builder;
    KILN_ARRAY(kiln_ply_element) elements;
    KILN_ARRAY(const char *) textures; /* the names of files */
    enum { KILN_PLY_UNKNOWN, KILN_PLY_TEXT, KILN_PLY_LITTLE_ENDIAN, KILN_PLY_BIG_ENDIAN } encoding;
    bool has_row_per_line;
    const char *at, *row_end, *end;
    KILN_ARRAY(double) row;
} kiln_ply;

/* Reads the header, and checks that the file is long enough for the rows that it promises. */
void kiln_ply_init(kiln_ply *ply, kiln_builder *builder, kiln_file file);
void kiln_ply_finish(kiln_ply *ply);

/* The first of the names, which are separated by spaces, that the element has as a list or as a scalar. */
const kiln_ply_property *kiln_ply_find(const kiln_ply_element *element, const char *names, bool is_list);
/* Whether a float holds every value that the property can have. */
bool kiln_ply_fits_float(const kiln_ply *ply, const kiln_ply_property *property);

/* Text may wrap a row, or put several on a line. Where it does not, a fault in one need not spoil the rest.
 */
bool kiln_ply_has_row_per_line(const kiln_ply *ply);
/* Every row of every element must be read, in order. `row` is for messages. */
bool kiln_ply_read_row(kiln_ply *ply, kiln_ply_element *element, size_t row);

static inline const double *kiln_ply_values(const kiln_ply *ply, const kiln_ply_property *property)
{
    return &ply->row.items[property->first];
}

/* ---- Properties that make one vector ---- */

typedef const char *const kiln_ply_vector_names[3];

typedef struct {
    const kiln_ply_property *parts[3];
    size_t count; /* 0 unless all are there */
} kiln_ply_vector;

/* Each part by any of its names. */
kiln_ply_vector kiln_ply_find_vector(const kiln_ply_element *element, kiln_ply_vector_names names);
kiln_ply_vector kiln_ply_find_color(const kiln_ply_element *element);

static inline void kiln_ply_load_vector(const kiln_ply *ply, const kiln_ply_vector *vector, float *out)
{
    for (size_t i = 0; i < vector->count; i++)
        out[i] = (float)*kiln_ply_values(ply, vector->parts[i]);
}

/* The value that means 1 in a colour whose numbers reach `highest`. */
float kiln_ply_color_scale(const kiln_ply_vector *color, float highest);
