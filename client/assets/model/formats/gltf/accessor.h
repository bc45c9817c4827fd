/* accessor.h: an accessor's elements as packed floats or indices. Where the file already has them so, they
 * are not copied. Both give NULL for no accessor, and after a failure. */
#pragma once

#include "gltf.h"

/* What the reader expects of an accessor. */
typedef struct {
    uint32_t components;
    bool may_lack_last; /* then it is 1, as for a colour without alpha */
    uint32_t least_count;
} kiln_gltf_shape;

uint32_t kiln_gltf_accessor_count(kiln_gltf *gltf, kiln_gltf_item accessor);
const float *kiln_gltf_floats(kiln_gltf *gltf, kiln_gltf_item accessor, kiln_gltf_shape shape);
const uint32_t *kiln_gltf_indices(kiln_gltf *gltf, kiln_gltf_item accessor);

/* For a decompressor that has the accessor's numbers as they are stored: scales them if it is normalised. */
void kiln_gltf_normalize(kiln_gltf *gltf, kiln_gltf_item accessor, float *values, size_t count,
                         kiln_gltf_shape shape);
