/* scene.h: several model files, each where its file puts it, as one scene. */
#pragma once

#include "cli.h"

#include <kiln/assets.h>

typedef struct {
    const char *path;
    kiln_asset *asset;
    kiln_model model;
} cli_scene_file;

typedef struct {
    cli_scene_file *files;
    size_t count;
    bool drawn;           /* whether any file has something to draw */
    float min[3], max[3]; /* the bounds of that; 0 if none has */
} cli_scene;

/* Reads every path as `choice` says, which needs no daemon. Finish the scene even if this fails. */
kiln_status cli_scene_init(cli_scene *scene, const char *const *paths, size_t count, kiln_asset_desc choice,
                           kiln_error *err);
void cli_scene_finish(cli_scene *scene);

/* Also prints the files' warnings. */
kiln_status cli_scene_upload(cli_scene *scene, kiln_client *client, kiln_error *err);
/* Adds the models to the frame, with ids from 1, and the files' lights. Gives the number of lights. */
size_t cli_scene_add(const cli_scene *scene, kiln_client *client);

/* As kiln_asset_reach. */
float cli_scene_reach(const cli_scene *scene, const float direction[3]);
/* By name, or else by index, counting on through the files. */
kiln_status cli_scene_find_camera(const cli_scene *scene, const char *wanted, const kiln_asset_camera **out,
                                  kiln_error *err);
