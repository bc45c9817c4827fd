/* reader.h: what the parts of the PLY reader share. */
#pragma once

#include "soup.h"
#include "table.h"

typedef struct {
    kiln_ply ply;
    kiln_builder *builder;
    kiln_mesh_desc vertices;
    vec3s origin;     /* taken out of the positions */
    bool are_splats;  /* Gaussian ones, whose colours have their light in them */
    kiln_soup *soups; /* the triangles of each texture, and then those with none */
    size_t soup_count;
    bool has_triangles;
    uint32_t *lines, line_corners;
} kiln_ply_reader;

/* Each reads every row of its element. */
void kiln_ply_read_vertices(kiln_ply_reader *r, kiln_ply_element *element);
void kiln_ply_read_faces(kiln_ply_reader *r, kiln_ply_element *element);
void kiln_ply_read_strips(kiln_ply_reader *r, kiln_ply_element *element);
void kiln_ply_read_edges(kiln_ply_reader *r, kiln_ply_element *element);
