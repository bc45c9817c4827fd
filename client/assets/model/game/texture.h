/* texture.h: images and materials, by the names that the id games' models give them. */
#pragma once

#include "model/form.h"

/* The length of a name less its extension. */
size_t kiln_game_stem_length(const char *name, size_t length);

/* The path of the image for a name, looked for in the game and then near the model. The name's extension is
 * tried first, and then every other. `suffix` goes before that: "" for the name itself, or such as "_n".
 * Gives NULL, and no warning, if there is none. */
const char *kiln_game_find_image(kiln_form *form, const char *name, const char *suffix);
/* The same as an image of the form, or 0. */
uint32_t kiln_game_image(kiln_form *form, const char *name, const char *suffix);

/* White, with no highlight, as the games light their models. */
kiln_material_desc kiln_game_matt(const char *label);
/* The material for a Quake 3 shader's name, to adjust and pass to kiln_form_add_material: matt, with what the
 * game's scripts say of it, or else with the image of that name. With neither it is grey, and warns. One that
 * draws nothing has an alpha of 0. */
kiln_material_desc kiln_game_material(kiln_form *form, const char *name);
