/* scene.h: several model files, each where its file puts it, as one scene. */
#pragma once

#include "cli.h"

#include <kiln/assets.h>

typedef struct {
    const char *path;
    kiln_asset *asset;
    kiln_model model;
    kiln_pose pose;
} cli_scene_file;

/* A sequence of frames, from the scene's time on. */
typedef struct {
    size_t frames; /* 0 for a still */
    double fps;
    float axis[3], pivot[3]; /* the camera goes once round this line, unless the axis is 0 */
} cli_motion;

typedef struct {
    cli_scene_file *files;
    size_t count;
    bool drawn;                     /* whether any file has something to draw */
    float min[3], max[3];           /* the bounds of that; 0 if none has */
    bool is_world;                  /* one file is a map, which has its own light */
    const kiln_asset_camera *spawn; /* the first map's first camera, or NULL */
    double time_s;                  /* for kiln_frame_begin */
    cli_motion motion;
} cli_scene;

/* For a scene with no lights and no environment. */
extern const kiln_light cli_sun;
/* The setting that shows a map as its game does. */
#define CLI_WORLD_TONE "tone.operator=linear"

/* The flags that say how files are read. */
typedef struct {
    const char *scene, *variant;
    cli_list mounts, animations;
    bool make_levels;
} cli_reading;

/* clang-format off */
#define CLI_READING_FLAGS(reading)                                                                           \
    { "scene", "NAME|INDEX", "Which of the file's scenes", cli_read_text, .out = &(reading)->scene },        \
    { "variant", "NAME", "Which of its material variants", cli_read_text, .out = &(reading)->variant },      \
    { "mount", "DIR|ARCHIVE", "Also look for files in this; may be repeated",                                \
      cli_read_list, .out = &(reading)->mounts },                                                            \
    { "animation", "FILE", "Add this file's clips to the model's; may be repeated",                          \
      cli_read_list, .out = &(reading)->animations },                                                        \
    { "lods", NULL, "Make levels of detail, unless the file has its own", .out = &(reading)->make_levels }
/* clang-format on */

/* It points into `reading`. */
kiln_asset_desc cli_reading_desc(const cli_reading *reading);
/* KILN_ASSET_* flags for what cannot show in this environment, which may be NULL, with this many files. */
uint32_t cli_unused_maps(const char *environment, size_t file_count);

/* Reads every path as `choice` says, which needs no daemon. Finish the scene even if this fails. */
kiln_status cli_scene_init(cli_scene *scene, const char *const *paths, size_t count, kiln_asset_desc choice,
                           kiln_error *err);
void cli_scene_finish(cli_scene *scene);

/* Poses the files, with their bounds, lights and cameras, as --clip and --time do. `clip` is a name or an
 * index from 0, which one file at least must have, or NULL for each file's first. A time of NaN is 0 or, with
 * no clip, leaves them at rest. */
kiln_status cli_scene_pose(cli_scene *scene, const char *clip, double time_s, kiln_error *err);
/* From now on, the bounds and the reach hold for every frame of a sequence. */
kiln_status cli_scene_hold_motion(cli_scene *scene, size_t frames, double fps, kiln_error *err);
/* Poses the files for one of its frames, and gives that frame's time. */
kiln_status cli_scene_seek(const cli_scene *scene, size_t frame, double *time_s, kiln_error *err);
/* Carries a camera round to where it is in that frame. */
void cli_scene_orbit(const cli_scene *scene, size_t frame, float camera[16]);

/* Also prints the files' warnings. */
kiln_status cli_scene_upload(cli_scene *scene, kiln_client *client, kiln_error *err);
/* Adds the posed models to the frame, with ids from 1, and the files' lights. Gives the number of lights. */
size_t cli_scene_add(const cli_scene *scene, kiln_client *client);

/* As kiln_asset_get_reach. In a sequence, the direction turns with the camera, and the poses are lost. */
float cli_scene_reach(const cli_scene *scene, const float direction[3]);
/* By name, or else by index, counting on through the files. */
kiln_status cli_scene_find_camera(const cli_scene *scene, const char *wanted, const kiln_asset_camera **out,
                                  kiln_error *err);
