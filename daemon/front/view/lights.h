/* lights.h: a view's lights, arranged so that a pixel pays only for those that reach it.
 *
 * The first directional lights go in the uniforms. Other lights with no range reach everything. The rest
 * are listed in the cells of a grid of screen tiles and depth slices that their spheres touch. */
#pragma once

#include "cull.h"

typedef struct {
    kiln_light_data data;
    const kiln_light *source;
} view_light;

typedef struct {
    KILN_ARRAY(view_light) lights; /* the suns, the others that reach everything, then those with a range */
    KILN_ARRAY(kiln_shadow_data) shadows;
    KILN_ARRAY(struct kiln_cell_span) spans; /* scratch */
    uint32_t suns, global;                   /* how many of the first two kinds */
    bool has_cascades;
} kiln_lighting;

/* Which of the lights with a range to keep. The last three are what a camera could come to see, for compiling
 * ahead. */
typedef enum {
    KILN_LIGHTS_IN_VIEW,
    KILN_ALL_LIGHTS,
    KILN_UNSHADOWED_LIGHTS,
    KILN_NO_RANGED_LIGHTS
} kiln_light_choice;

/* Keeps the lights that can reach the view, and its environment's sun, unless that has no intensity. False if
 * memory runs out, here and below. */
bool kiln_lighting_gather(kiln_lighting *lighting, const kiln_scene *scene, const kiln_light *sun,
                          kiln_view_mask mask, kiln_light_choice choice, const kiln_camera *camera);
/* Writes them for the shaders, and adds the features that programs need to read them. */
bool kiln_lighting_record(kiln_lighting *lighting, const kiln_camera *camera, kiln_frame *frame,
                          kiln_frame_view *view, kiln_view_uniforms *uniforms, uint32_t *features);
void kiln_lighting_finish(kiln_lighting *lighting);

static inline float kiln_light_outer_rad(const kiln_light *light)
{
    return (light->outer_deg != 0 ? light->outer_deg : 45) * RADIANS_PER_DEGREE;
}

static inline f4 kiln_light_direction(const kiln_light *light)
{
    return normalize3(or_default(load3(light->direction), (f4){ 0, 0, -1 }));
}
