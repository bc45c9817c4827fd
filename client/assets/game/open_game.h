/* open_game.h: what a kiln_game holds. Each thing is read by a builder of its own, which borrows the scripts.
 */
#pragma once

#include "asset.h"
#include "upload.h"

#include <kiln/game.h>

typedef struct {
    const char *name;
    kiln_game_image_use use;
    kiln_game_shader shader;
} kiln_loaded_shader;

typedef struct {
    const char *name;
    kiln_asset *asset;
    kiln_model *models; /* one; or for a map, one more than its nodes */
} kiln_loaded_model;

struct kiln_game {
    kiln_client *client;
    kiln_asset_desc source; /* the mounts or the files */
    kiln_builder library;   /* has the rules, the scripts and the names, and keeps the archives open */
    kiln_shared_textures textures;
    KILN_ARRAY(kiln_loaded_shader) shaders;
    KILN_ARRAY(kiln_loaded_model) models;
    kiln_loaded_model map; /* the current one among the models, or all 0 */
};

/* Copies a builder's warnings to the game's. */
void kiln_game_keep_warnings(kiln_game *game, const kiln_builder *builder);
/* Starts a builder that reads the game's files. Its faults are in its `error`. */
void kiln_game_start_builder(kiln_game *game, kiln_builder *builder, const char *name);
