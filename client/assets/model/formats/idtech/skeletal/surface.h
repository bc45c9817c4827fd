/* surface.h: the parts of an IQM, MD5 or MDR model, each a run of triangles with a material's name. */
#pragma once

#include "builder.h"

enum { KILN_SKELETAL_MAX_SURFACES = 1 << 14 };

typedef struct {
    const char *name, *material;
    const uint32_t *indices; /* the builder's: clockwise, and into all the model's vertices */
    uint32_t triangle_count;
    uint32_t level; /* of detail, from 0 */
} kiln_skeletal_surface;

/* False, and a failure, if a corner is not below `vertex_count`. */
bool kiln_surface_check(kiln_builder *builder, const kiln_skeletal_surface *surface, uint32_t vertex_count);
/* Fails past the limit. */
void kiln_surface_check_count(kiln_builder *builder, uint64_t count);

/* Fills in smooth normals for the surface's vertices. Those at one position share theirs. */
void kiln_surface_smooth(kiln_builder *builder, const kiln_skeletal_surface *surface, const float *positions,
                         float *normals);

/* Adds a part. Its material has the normal and specular maps that are named after its image. */
void kiln_surface_add(kiln_builder *builder, const kiln_skeletal_surface *surface, kiln_mesh_desc vertices,
                      uint32_t first_bone);
