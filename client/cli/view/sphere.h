/* sphere.h: the sphere round a moving scene. A camera that frames it sees the whole scene from any side. */
#pragma once

#include "cli.h"

#include <cglm/cglm.h>
#include <kiln/scene.h>

typedef struct {
    vec3 centre;
    float radius; /* 0 if the scene is one point, or nothing */
} view_sphere;

/* For the whole of a clip, or for the rest pose if that is 0. It changes the scene's motion. `morph` is as in
 * kiln_motion. */
kiln_status view_sphere_measure(kiln_scene *scene, uint32_t clip, const char *morph, view_sphere *out,
                                kiln_error *err);
/* Moves the camera, without turning it, so that the sphere just fits a picture of this size. */
void view_sphere_frame(const view_sphere *sphere, const uint32_t size[2], kiln_view *view);
