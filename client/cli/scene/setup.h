/* setup.h: the flags that `kiln render` and `kiln view` share: how files are read, lit and looked at. */
#pragma once

#include "camera.h"
#include "reading.h"

typedef struct {
    uint32_t size[2];
    const char *environment; /* NULL if it was not given */
    cli_reading reading;
    const char *clip, *morph;
    double time_s;
    bool has_ground;
    cli_camera camera;
    cli_settings settings;
    kiln_view view;
} cli_setup;

/* A background colour that was not given is NaN. */
#define CLI_VIEW_UNSET ((kiln_view){ .size = sizeof(kiln_view), .background_color = { NAN } })

#define CLI_SETUP_DEFAULTS                                                                                   \
    ((cli_setup){                                                                                            \
        .size = { 1280, 720 }, .time_s = KILN_NO_TIME, .camera = CLI_CAMERA_UNSET, .view = CLI_VIEW_UNSET })

cli_reader cli_read_background; /* kiln_view */

/* clang-format off */
#define CLI_SETUP_FLAGS(setup)                                                                               \
    { "size", "WxH", "In pixels (1280x720)", cli_read_size, .out = (setup)->size },                          \
    { "env", "FILE|studio|none", "The panorama that lights the scene (studio; none for a map)",              \
      cli_read_text, .out = &(setup)->environment },                                                         \
    { "env-ev", "STOPS", "Brighten or dim it",                                                               \
      cli_read_floats, &(setup)->view.environment_ev, .min = -32, .max = 32 },                               \
    { "env-rotation", "DEGREES", "Turn it about up",                                                         \
      cli_read_floats, .out = &(setup)->view.environment_rotation_deg },                                     \
    { "ambient-light", "R,G,B", "Add plain light from all around, as the linear colour of a white surface",  \
      cli_read_floats, (setup)->view.ambient_light, .max = 1e9 },                                            \
    { "background", "R,G,B|env|transparent", "A colour is sRGB, from 0 to 1 (0.25,0.25,0.25)",               \
      cli_read_background, .out = &(setup)->view },                                                          \
    { "background-ev", "STOPS", "Brighten or dim the panorama behind, and not its light",                    \
      cli_read_floats, &(setup)->view.background_ev, .min = -32, .max = 32 },                                \
    { "background-blur", "AMOUNT", "Blur it, from 0 to 1",                                                   \
      cli_read_floats, &(setup)->view.background_blur, .max = 1 },                                           \
    { "ground", NULL, "Stand the scene on an unseen floor that catches its shadow",                          \
      .out = &(setup)->has_ground },                                                                         \
    { "camera", "X,Y,Z", "Where to look from", cli_read_point, .out = (setup)->camera.eye },                 \
    { "look-at", "X,Y,Z", "Where to look (the scene's centre)",                                              \
      cli_read_point, .out = (setup)->camera.target },                                                       \
    { "up", "X,Y,Z", "Which way is up, for the light too (0,1,0)",                                           \
      cli_read_floats, (setup)->camera.up, .min = -1e9, .max = 1e9 },                                        \
    { "fov", "DEGREES", "The vertical field of view (45 with --camera, else 30; 74 in a map)",               \
      cli_read_floats, &(setup)->camera.fov_deg, .min = 0.001, .max = 179 },                                 \
    { "ortho", "HEIGHT", "An orthographic view, this many metres tall",                                      \
      cli_read_floats, .out = &(setup)->camera.ortho_m },                                                    \
    { "intrinsics", "FX,FY,CX,CY", "A pinhole camera in pixels, as in OpenCV",                               \
      cli_read_floats, (setup)->camera.intrinsics, .min = -1e9, .max = 1e9 },                                \
    { "file-camera", "NAME|INDEX", "Use a camera of the file's",                                             \
      cli_read_text, .out = &(setup)->camera.from_file },                                                    \
    CLI_READING_FLAGS(&(setup)->reading),                                                                    \
    { "point-size-px", "PIXELS", "The diameter of points (enough to close a cloud's gaps)",                  \
      cli_read_floats, &(setup)->reading.point_size_px, .min = 1, .max = 255 },                              \
    { "point-size-m", "METRES", "The same in the scene; with both, the larger counts",                       \
      cli_read_floats, &(setup)->reading.point_size_m, .min = 1e-12, .max = 1e12 },                          \
    { "wireframe", NULL, "Draw only the edges of triangles", .out = &(setup)->reading.is_wireframe },        \
    { "clip", "NAME|INDEX", "Which of its clips to play (the first)", cli_read_text, .out = &(setup)->clip },\
    { "morph", "NAME", "A morph to turn fully on", cli_read_text, .out = &(setup)->morph },                  \
    { "time", "SECONDS", "The moment to draw, or to start from",                                             \
      cli_read_number, &(setup)->time_s, .min = -1e9, .max = 1e9 }
/* clang-format on */

/* Refuses flags that contradict each other. */
kiln_status cli_setup_check(const cli_setup *setup, kiln_error *err);
/* The file that --env names, or NULL. */
const char *cli_setup_panorama(const cli_setup *setup);
/* Makes the environment that --env asks for, or that the scene does; 0 for none. */
kiln_status cli_setup_environment(const cli_setup *setup, const kiln_scene *scene, kiln_client *client,
                                  kiln_environment *out, kiln_error *err);
/* Poses the scene as --clip and --time ask, for this many frames. */
kiln_status cli_setup_pose(const cli_setup *setup, kiln_scene *scene, uint32_t frames, double fps,
                           kiln_error *err);
/* Gives the view the scene's background colour, unless it has one, and turns its light as the camera's `up`
 * is. */
void cli_view_match_scene(kiln_view *view, const kiln_scene *scene, const cli_camera *camera);
