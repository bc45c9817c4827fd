/* face.h: one face of a file after another, each cut into triangles. Zero is a face with no corners. */
#pragma once

#include "builder.h"
#include "polygon/polygon.h"

typedef struct {
    KILN_ARRAY(uint32_t) vertices; /* one for each corner */
    KILN_ARRAY(uint32_t) places;   /* the corners of the triangles, as places in `vertices` */
    kiln_fan fan;
} kiln_face;

static inline uint32_t kiln_face_vertex(const kiln_face *face, uint32_t place)
{
    return face->vertices.items[place];
}

/* Empties the face, and gives room for its vertices; NULL after a failure. */
uint32_t *kiln_face_start(kiln_builder *builder, kiln_face *face, size_t corners);
/* Fills `places`. Fewer than three corners give none, as does a failure. */
void kiln_face_triangulate(kiln_builder *builder, kiln_face *face, const float *positions);
void kiln_face_finish(kiln_face *face);
