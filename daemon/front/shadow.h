/* shadow.h: where the cameras that draw shadows stand. */
#pragma once

#include "lights.h"

enum { KILN_MAPS_PER_LIGHT = 6, KILN_MAX_SHADOW_MAPS = 96 };

typedef struct {
    kiln_camera camera;
    kiln_shadow_data data;
} shadow_map;

/* The maps that a light needs, to shade these items as this camera sees them: cascades for a directional
 * light, one for a narrow spot, else the faces of a cube. Returns how many. */
size_t kiln_shadow_plan(const kiln_light *light, const kiln_scene *scene, const kiln_camera *camera,
                        const kiln_buffer *items, uint32_t size, shadow_map out[KILN_MAPS_PER_LIGHT]);

/* The transform that slides points along the light on to a plane, whose normal is a unit vector. False if
 * the light is too near to the plane, or behind it. */
bool kiln_shadow_flatten(const kiln_light *light, f4 plane, affine *out);
