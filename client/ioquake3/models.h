/* models.h: the models that the game has registered, with its map and that map's sub-models. */
#pragma once

#include "engine.h"

#include <kiln/game.h>

typedef struct {
    const char *name, *shader;
} game_part;

typedef struct {
    char name[ENGINE_PATH_BYTES];
    kiln_game_model loaded; /* has no asset if it could not be loaded */
    game_part *parts;
    uint32_t part_count;
} game_model;

void models_reset(void);

int models_register(const char *name);
int models_count(void);
/* NULL if the handle has nothing to draw. */
const game_model *models_get(int model);

/* `share` is the weight of `to_frame`. Frames are clamped to those that the model has. */
kiln_pose models_pose(const game_model *model, int from_frame, int to_frame, float share);
int models_find_tag(orientation *out, int model, int from_frame, int to_frame, float share, const char *name);
void models_find_bounds(int model, vec3s *min, vec3s *max);
