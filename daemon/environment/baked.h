/* baked.h: what is the same in every daemon, and so is worked out by bake/ when Kiln is built. */
#pragma once

#include "float_image.h"
#include "sky.h"

typedef struct {
    kiln_float_image shape; /* with no texels */
    uint32_t channels;      /* 1 for grey, or 4 */
    const float *values;
} kiln_baked_image;

extern const kiln_baked_image kiln_studio_panorama, kiln_studio_radiance, kiln_studio_irradiance;
extern const kiln_sky kiln_studio_sky;
/* What lobe_albedo in shaders/scene/layers.glsl reads. */
extern const kiln_baked_image kiln_albedo_table;
