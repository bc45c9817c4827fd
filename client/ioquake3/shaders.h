/* shaders.h: the shaders, skins and fonts that the game has registered. */
#pragma once

#include "engine.h"

#include <kiln/game.h>

typedef struct {
    char name[ENGINE_PATH_BYTES];
    kiln_game_image_use use;
    kiln_game_shader loaded;
    int remap;     /* the shader that is drawn in its place, or 0 */
    float start_s; /* when its time started, if it stands in for another */
} game_shader;

/* Starts a level with only shader 0, a checker. */
void shaders_reset(void);

int shaders_register_picture(const char *name);
int shaders_register_icon(const char *name);
int shaders_register_skin(const char *name);
void shaders_register_font(const char *name, int points, game_font *out);
void shaders_remap(const char *from, const char *to, const char *start_s);

int shaders_count(void);
/* What is drawn for a handle, after any remapping. A bad handle gives shader 0. */
const game_shader *shaders_get(int shader);
/* What replaces a part's own shader, by the skin or by a remapping; NULL if nothing does. */
const game_shader *shaders_for_part(int skin, const char *part, const char *own_shader);
/* Only those of the inputs that the shader reads, so that more draws can merge. */
kiln_shader_inputs shaders_trim_inputs(const game_shader *shader, kiln_shader_inputs inputs);
