/* anchored.h: gathers the surfaces of an MD5 or MDR model, whose vertices have no position until all of them
 * have been seen. */
#pragma once

#include "bind.h"
#include "surface.h"

enum { KILN_SKELETAL_MAX_WEIGHTS = 64 /* of one vertex */, KILN_SKELETAL_MAX_LEVELS = 32 };

/* Starts as zeros but for the first two. */
typedef struct {
    kiln_builder *builder;
    uint32_t bone_count;
    uint32_t vertex_count, surface_start; /* the first vertex of the surface being gathered */
    KILN_ARRAY(kiln_anchor) anchors;
    KILN_ARRAY(float) uv;      /* 2 for each vertex */
    KILN_ARRAY(float) normals; /* 3 for each vertex, if the format has them */
    KILN_ARRAY(kiln_skeletal_surface) surfaces;
} kiln_anchored;

/* `normal` is NULL for every vertex or for none. It is turned by each of the vertex's bones as it stands. */
void kiln_anchored_add_vertex(kiln_anchored *model, const float uv[2], const float *normal,
                              uint32_t weight_count);
/* To the last vertex. */
void kiln_anchored_add_weight(kiln_anchored *model, uint32_t bone, float weight, const float offset[3]);
/* Of the vertices added since the last one, from which its indices count. Levels come in order. */
void kiln_anchored_add_surface(kiln_anchored *model, kiln_skeletal_surface surface);

/* Adds a bone for each node, and a part for each surface that has triangles. Frees what was gathered, even
 * after a failure. */
void kiln_anchored_finish(kiln_anchored *model, const uint32_t *nodes);
