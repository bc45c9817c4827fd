/* camera.h: the camera flags. */
#pragma once

#include "cli.h"

#include <kiln/scene.h>

/* A number that was not given is NaN; of an array, the first. */
typedef struct {
    double eye[3], target[3];
    float up[3];
    float fov_deg, ortho_m, intrinsics[4];
    const char *from_file;
    float orbit_deg[2]; /* a framed scene is seen from this much further round to its right, and higher */
    bool is_turntable;
} cli_camera;

#define CLI_CAMERA_UNSET ((cli_camera){ { NAN }, { NAN }, { NAN }, NAN, NAN, { NAN }, NULL, { 0 }, false })

/* Refuses flags that contradict each other. */
kiln_status cli_camera_check(const cli_camera *camera, kiln_error *err);
/* For a picture of this width and height, and a view with this ground. */
kiln_status cli_camera_aim(const cli_camera *camera, kiln_scene *scene, const uint32_t size[2],
                           const float ground[4], kiln_scene_camera *out, kiln_error *err);
