/* reading.h: the flags that say how model files are read, and a scene of the files that a command names. */
#pragma once

#include "cli.h"

#include <kiln/scene.h>

typedef struct {
    const char *scene, *variant;
    cli_list mounts, animations;
    bool make_levels, keeps_axes, is_wireframe;
    float point_size_px, point_size_m;
} cli_reading;

/* clang-format off */
#define CLI_READING_FLAGS(reading)                                                                           \
    { "scene", "NAME|INDEX", "Which of the file's scenes", cli_read_text, .out = &(reading)->scene },        \
    { "variant", "NAME", "Which of its material variants", cli_read_text, .out = &(reading)->variant },      \
    { "mount", "DIR|ARCHIVE", "Also look for files in this; may be repeated",                                \
      cli_read_list, .out = &(reading)->mounts },                                                            \
    { "animation", "FILE", "Add this file's clips to the model's; may be repeated",                          \
      cli_read_list, .out = &(reading)->animations },                                                        \
    { "keep-axes", NULL, "Do not turn a file to +Y up", .out = &(reading)->keeps_axes },                     \
    { "lods", NULL, "Make levels of detail, unless the file has its own", .out = &(reading)->make_levels }
/* clang-format on */

/* It points into `reading`. */
kiln_asset_desc cli_reading_desc(const cli_reading *reading);
/* KILN_ASSET_* flags for what cannot show in this environment, which may be NULL, and this view, with this
 * many files. */
uint32_t cli_unused_maps(const char *environment, const kiln_view *view, size_t file_count);

/* Reads every path as `choice` says, which needs no daemon. Destroy the scene even if this fails. */
kiln_status cli_scene_read(const char *const *paths, size_t count, kiln_asset_desc choice, kiln_scene **out,
                           kiln_error *err);
/* Also prints the files' warnings. */
kiln_status cli_scene_upload(kiln_client *client, kiln_scene *scene, kiln_error *err);
