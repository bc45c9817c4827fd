/* texture.h: images and materials, by the names that the id games' models give them. */
#pragma once

#include "builder.h"

/* What kiln_resolve_image finds, as an image of the builder; or 0, with no warning. */
uint32_t kiln_game_image(kiln_builder *builder, const char *name, const char *suffix);

/* White, with no highlight, as the games light their models. */
kiln_material_desc kiln_game_matt(const char *label);
/* The material for a Quake 3 shader's name, to adjust and pass to kiln_builder_add_material: matt, with what
 * the game's scripts say of it, or else with the image of that name. With neither it is grey, and warns. One
 * that draws nothing has an alpha of 0. */
kiln_material_desc kiln_game_material(kiln_builder *builder, const char *name);
