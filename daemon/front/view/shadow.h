/* shadow.h: where the cameras that draw shadows stand. */
#pragma once

#include "lights.h"

enum { KILN_MAPS_PER_LIGHT = 6, KILN_MAX_SHADOW_MAPS = 2048 /* the layers that any OpenGL 4.5 has */ };

enum { KILN_SHADOW_TEXELS = 1 << 28 }; /* a GiB */

typedef struct {
    kiln_camera camera;
    kiln_shadow_data data;
} shadow_map;

/* 0 for a light that casts no shadows. */
size_t kiln_shadow_most_maps(const kiln_light *light);
/* The maps that a light needs, to shade these items as this camera sees them: cascades for a directional
 * light, one for a narrow spot, else the faces of a cube. Returns how many. */
size_t kiln_shadow_plan(const kiln_light *light, const kiln_scene *scene, const kiln_camera *camera,
                        const kiln_item_array *items, uint32_t size, shadow_map out[KILN_MAPS_PER_LIGHT]);

/* The side of each of a view's maps: less than is wanted, if those of these lights might not fit in memory.
 */
uint32_t kiln_shadow_size(const kiln_lighting *lighting, uint32_t wanted);

/* Slides points along a light's direction on to a plane. That and the plane's normal are unit vectors. False
 * if the light is too near to the plane, or behind it. */
bool kiln_shadow_flatten(f4 direction, f4 plane, kiln_planar_projection *out);
