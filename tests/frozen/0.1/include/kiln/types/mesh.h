/* kiln/types/mesh.h: vertices and indices, and changes to them. */
#ifndef KILN_TYPES_MESH_H
#define KILN_TYPES_MESH_H

#include <kiln/types/base.h>

typedef enum {
    KILN_PRIMITIVE_TRIANGLES = 0, /* the front is counter-clockwise */
    KILN_PRIMITIVE_LINES = 1,
    KILN_PRIMITIVE_POINTS = 2
} kiln_primitive;

enum { KILN_MESH_NO_CULL = 1 /* drawn even if its bounds are out of view, for shaders that move it */ };

/* Only positions are required. Without normals, triangles are flat and lines and points are unlit.
 * Without tangents, a normal map follows the texture coordinates across each triangle. */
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

    /* Skinning: 4 bones a vertex with their weights, and 4 more. Bones count from 0, from the part's first.
     * Weights are 0 or more, and are scaled to sum to 1; with none, a vertex follows bone 0. */
    const uint32_t *bones0;
    const float *weights0;
    const uint32_t *bones1;
    const float *weights1;

    /* Morphs, or key frames: offsets that are weighted and added before skinning. Each array is packed, and
     * has 3 floats for every vertex of the first morph, then of the second, and so on. */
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
    /* A range of the morphs' arrays, in which morph m starts at m times the mesh's vertices. */
    uint32_t first_offset, offset_count;
    const float *morph_positions, *morph_normals, *morph_tangents;
} kiln_mesh_patch;

#endif
