/* ground.c: the floor that a scene stands on, and the room that its shadow takes there. */
#include "scene.h"

#define SHADOW_SHARE 0.2F /* of the scene's height: a soft shadow is faint beyond that from its footprint */

/* In doubles, where no float's square is too large or too small. */
static double length_of(const float vector[3])
{
    return hypot(hypot((double)vector[0], vector[1]), vector[2]);
}

void kiln_scene_get_ground(kiln_scene *scene, const float up[3], float out[4])
{
    const double length = length_of(up);
    vec3 down;
    for (int i = 0; i < 3; i++) {
        out[i] = (float)(length > 0 ? up[i] / length : i == 1);
        down[i] = -out[i];
    }
    out[3] = kiln_scene_extent_in_clips(scene, down);
}

void kiln_scene_set_ground(kiln_scene *scene, const float plane[4])
{
    const double length = length_of(plane);
    for (int i = 0; i < 4; i++)
        scene->ground[i] = length > 0 ? (float)(plane[i] / length) : 0;
    scene->shadow_m =
        length > 0 ? SHADOW_SHARE * fmaxf(kiln_scene_extent_along(scene, scene->ground) + scene->ground[3], 0)
                   : 0;
}

float kiln_scene_extent_with_shadow(kiln_scene *scene, const float direction[3])
{
    const float reach = kiln_scene_extent_along(scene, direction);
    if (!scene->shadow_m)
        return reach;
    const float rise = glm_vec3_dot((float *)direction, scene->ground);
    vec3 level = { direction[0], direction[1], direction[2] };
    glm_vec3_muladds(scene->ground, -rise, level);
    const float footprint = kiln_scene_extent_along(scene, level) - rise * scene->ground[3];
    return fmaxf(reach, footprint + scene->shadow_m * glm_vec3_norm(level));
}
