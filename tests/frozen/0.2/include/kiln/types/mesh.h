/* kiln/types/mesh.h: vertices and indices, and changes to them. */
#ifndef KILN_TYPES_MESH_H
#define KILN_TYPES_MESH_H

#include <kiln/types/base.h>

typedef enum {
    KILN_PRIMITIVE_TRIANGLES = 0, /* the front is counter-clockwise */
    KILN_PRIMITIVE_LINES = 1,
    KILN_PRIMITIVE_POINTS = 2
} kiln_primitive;

/* Draw it even if its bounds are out of view, for shaders that move vertices. */
enum { KILN_MESH_NO_CULL = 1 };

/* Only positions are required. Without normals, triangles are flat shaded, and lines and points are unlit.
 * Without tangents, a normal map is oriented by each triangle's texture coordinates. */
typedef struct {
    uint32_t size;
    uint32_t primitive; /* kiln_primitive */
    uint32_t flags;     /* KILN_MESH_* */
    uint32_t vertex_count, index_count;
    uint32_t vertex_stride;  /* bytes between vertices if the arrays are interleaved; 0 means packed */
    const float *positions;  /* 3 floats a vertex */
    const float *normals;    /* 3 */
    const float *tangents;   /* 4: w is +1 or -1, as in glTF */
    const float *uv0, *uv1;  /* 2: (0, 0) is the top left of a texture */
    const float *colors;     /* 4: multiplies the base colour */
    const uint32_t *indices; /* NULL draws the vertices in order */
    const char *label;

    /* Skinning: 4 bones and weights per vertex, and optionally 4 more. Bones count from 0, starting at the
     * part's first_bone. Weights must not be negative, and are normalised. If all are 0, the vertex
     * follows bone 0. */
    const uint32_t *bones0;
    const float *weights0;
    const uint32_t *bones1;
    const float *weights1;

    /* Morph targets or key frames: offsets that are weighted and added before skinning. Each array is
     * packed, with 3 floats for every vertex of the first morph, then for every vertex of the second, and
     * so on. */
    uint32_t morph_count;
    uint32_t reserved; /* 0 */
    const float *morph_positions, *morph_normals, *morph_tangents;
} kiln_mesh_desc;

/* New values for a range of vertices, a range of indices, or both. NULL arrays stay as they are. */
typedef struct {
    uint32_t size;
    uint32_t first_vertex, vertex_count;
    uint32_t first_index, index_count;
    uint32_t vertex_stride;
    const float *positions, *normals, *tangents, *uv0, *uv1, *colors;
    const uint32_t *indices;
    const uint32_t *bones0;
    const float *weights0;
    const uint32_t *bones1;
    const float *weights1;
    /* A range of the morph arrays, in which morph m starts at m times the mesh's vertex count. */
    uint32_t first_offset, offset_count;
    const float *morph_positions, *morph_normals, *morph_tangents;
} kiln_mesh_patch;

#endif
