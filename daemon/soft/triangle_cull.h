/* triangle_cull.h: the SIMD half of the cpu geometry path. It projects a mesh's vertices, eight at a time,
 * and finds the triangles that could cover a sample. A software driver spends a hundred times as long on each
 * triangle that it is given, even one that it then throws away.
 *
 * triangle_cull.c is compiled once for any CPU and once for AVX2. Both give the same answers. */
#pragma once

#include "resource/mesh.h"

typedef struct {
    const kiln_position_pack *packs; /* the mesh's own, or as many in a pose */
    affine transform;                /* of the mesh, to eye-relative space */
    /* From there to a grid where samples lie at whole numbers: x, y, and as in clip space z and w. */
    affine to_grid;
    /* How far the driver may put a vertex from where we do, by snapping and rounding. Every test leaves
     * this much to spare, so that the driver decides the doubtful cases. */
    float slack;
    float last_column, last_row;
    float facing;            /* 1 or -1: the sign of the area of the faces to keep; 0 keeps both */
    bool on_grid;            /* false if the samples' places are unknown */
    const uint32_t *indices; /* the mesh's own, or some of them, filled up in the same way */
    uint32_t triangles;
} kiln_triangle_cull_plan;

/* Writes the numbers of the triangles to keep, in order, and returns how many. `screen` is scratch space for
 * two floats a vertex; like `kept`, it needs room for the count rounded up to eight. `covered` is widened to
 * hold the mesh, as left, top, minus right and minus bottom. */
typedef uint32_t kiln_triangle_cull(const kiln_triangle_cull_plan *cull_plan, const mesh_resource *mesh,
                                    float *screen, uint32_t *kept, f4 *covered);

kiln_triangle_cull kiln_triangle_cull_plain, kiln_triangle_cull_avx2;
