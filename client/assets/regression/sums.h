/* sums.h: sums over a part's surface. Each is weighted by area, so it is the same however the vertices are
 * ordered, shared or placed among nodes. */
#pragma once

#include "asset.h"

/* One part after another. Zero is ready for use. */
typedef struct {
    box bounds;       /* in the model's space */
    uint32_t count;   /* of points, lines or triangles, less those that have two corners in one place */
    double area;      /* the rest is 0 for points and lines */
    double volume;    /* enclosed, seen from the middle of the bounds; negative if it is inside out */
    double facing[3]; /* the mean of its faces' normals */

    const kiln_mesh_desc *mesh;
    affine placing;
    KILN_ARRAY(f4) points;    /* each vertex, from the placing's origin */
    KILN_ARRAY(float) shares; /* the area that each stands for, or 1 */
} kiln_part_sums;

/* How a morph moves the surfaces that have it. These are sums, which kiln_part_sums_add_morph adds to. */
typedef struct {
    double share;
    double shift[3];  /* of the offsets */
    double square;    /* of their lengths */
    double centre[3]; /* of the places, weighted by that */
} kiln_morph_sums;

/* `bones` are from kiln_builder_place_bones. False if memory runs out. */
bool kiln_part_sums_measure(kiln_part_sums *surface, const kiln_builder *builder, const kiln_part *part,
                            const mat4s *bones);
/* `morph` counts from 0 within the part's mesh. */
void kiln_part_sums_add_morph(const kiln_part_sums *surface, uint32_t morph, kiln_morph_sums *sums);
void kiln_part_sums_finish(kiln_part_sums *surface);
