/* camera.h: turns the camera flags into a view, and frames the scene if they give no position, or stands at a
 * map's spawn point. */
#pragma once

#include "scene.h"

/* A number that was not given is NaN; of an array, the first. */
typedef struct {
    float eye[3], target[3], up[3];
    float fov_deg, ortho_m, intrinsics[4];
    const char *from_file;
    float orbit_deg[2]; /* a framed scene is seen from this much further round to its right, and higher */
} cli_camera;

#define CLI_CAMERA_UNSET ((cli_camera){ { NAN }, { NAN }, { NAN }, NAN, NAN, { NAN }, NULL, { 0 } })

/* Refuses flags that contradict each other. */
kiln_status cli_camera_check(const cli_camera *camera, kiln_error *err);
/* Fills the view's projection, camera and clip planes, for a picture of this width and height. */
kiln_status cli_camera_aim(const cli_camera *camera, const cli_scene *scene, const uint32_t size[2],
                           kiln_view *view, kiln_error *err);
/* Makes the scene's sequence a turntable, about what the camera looks at. Aim the camera afterwards. */
void cli_camera_plan_orbit(const cli_camera *camera, cli_scene *scene);
