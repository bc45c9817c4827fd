/* mdl.h: what the parts of the reader of Quake's models share. The file has no offsets: its skins, texture
 * coordinates, triangles and frames follow one another. */
#pragma once

#include "builder.h"

typedef struct {
    char magic[4];
    int32_t version;
    float scale[3], origin[3], radius, eye[3];
    int32_t skin_count, skin_width, skin_height, vertex_count, triangle_count, frame_count, sync, flags;
    float size;
} kiln_mdl_header;

typedef struct {
    uint8_t position[3], normal;
} kiln_mdl_vertex;

typedef struct {
    const char *stem; /* its name less the number */
    const kiln_mdl_vertex *vertices;
    uint32_t group; /* counted from 1; 0 if it is in none */
    float duration_s;
} kiln_mdl_frame;

typedef struct {
    kiln_builder *builder;
    const kiln_mdl_header *header;
    kiln_bytes rest;                   /* what is yet to be read */
    KILN_ARRAY(kiln_mdl_frame) frames; /* with each group's in a row */
} kiln_mdl;

typedef struct {
    int32_t on_seam, s, t;
} kiln_mdl_texel;

typedef struct {
    int32_t faces_front, vertices[3];
} kiln_mdl_triangle;

kiln_mesh_desc kiln_mdl_make_mesh(const kiln_mdl *mdl, const kiln_mdl_texel *texels,
                                  const kiln_mdl_triangle *triangles);
