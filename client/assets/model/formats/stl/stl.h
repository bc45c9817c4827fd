/* stl.h: the triangles of an STL file, from either of its two encodings. Its normals are not read: they are
 * often wrong, and no better than flat shading when they are right. */
#pragma once

#include "classic.h"

typedef struct {
    const char *name;
    size_t first_corner, corners;
} kiln_stl_solid;

typedef struct {
    kiln_builder *builder;
    kiln_classic material;
    KILN_ARRAY(kiln_stl_solid) solids;
    size_t corners;
    float *positions; /* of each corner: in a binary file's own bytes, or else in `parsed` */
    kiln_float_array parsed;
    kiln_float_array remainders; /* 3 for each corner, or empty: see origin.h */
    kiln_float_array colors;     /* 4 for each corner, or empty */
} kiln_stl;

/* Binary files may start with "solid" too, so this goes by their length and their zeros. */
bool kiln_stl_is_binary(kiln_file file);
void kiln_stl_parse_binary(kiln_stl *stl, kiln_file file);
void kiln_stl_parse_text(kiln_stl *stl, kiln_file file);
