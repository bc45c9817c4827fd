/* soup.h: triangles over shared vertices, whose corners may have texture coordinates and colours of their
 * own. Zero is an empty soup. */
#pragma once

#include "builder.h"

typedef struct {
    KILN_ARRAY(uint32_t) vertices;
    kiln_float_array uvs;    /* 2 for each corner, or empty */
    kiln_float_array colors; /* 4 for each corner, or empty */
} kiln_soup;

/* `uv` and `color` may be NULL. */
void kiln_soup_add_corner(kiln_builder *builder, kiln_soup *soup, uint32_t vertex, const float *uv,
                          const float *color);
/* The mesh of the triangles. It may share the arrays of `vertices`, and needs the soup no longer. */
kiln_mesh_desc kiln_soup_mesh(kiln_builder *builder, const kiln_soup *soup, kiln_mesh_desc vertices);
void kiln_soup_finish(kiln_soup *soup);
