/* filter.h: from a panorama to the cube maps that light a scene. The result is the same for any number of
 * threads. */
#pragma once

#include "float_image.h"
#include "sky.h"

typedef struct {
    kiln_float_image radiance; /* each level is for a roughness, as shaders/environment/levels.glsl has it */
    kiln_float_image irradiance; /* over pi */
} kiln_light_cubes;

/* The filter needs no finer mipmap than the first whose width is at most this. */
enum { KILN_FILTERED_WIDTH = 2047 };

/* From a whole panorama, whose alpha is 1. False if memory runs out. Finish the cubes either way. */
bool kiln_light_cubes_init(kiln_light_cubes *cubes, const kiln_panorama *panorama, uint32_t threads);
void kiln_light_cubes_finish(kiln_light_cubes *cubes);
