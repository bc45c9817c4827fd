/* script_material.h: a shader script as one material, whose custom shader does all of its stages in one pass.
 *
 * The game blends encoded colours in a frame buffer where the rules' `white`, usually 0.5, is white, which
 * leaves room for light that is twice as bright. The shader works on those same numbers, and decodes them
 * once, at the end, unless the game is running. Light maps and vertex colours are on that scale too. */
#pragma once

#include "game/script.h"
#include "world/world.h"

#include <kiln/game.h>

/* The light that a map gives a surface. With no texture the surface is a model's, which Kiln lights. */
typedef struct {
    kiln_texture texture; /* read by uv1; white for a surface that has no light map */
    vec4s page;           /* the scale and offset from uv1 to the texture, if kiln_script_needs_page */
} kiln_script_lighting;

/* The game's script of that name, or else the one that it makes up for a bare image. */
kiln_script kiln_script_find_or_default(kiln_builder *builder, const char *name, bool has_light_map);
/* The same, for what is not part of a map. */
kiln_script kiln_script_for_use(kiln_builder *builder, const char *name, kiln_game_image_use use);

/* Whether uv1 must stay as the map has it, and not be moved into an atlas. */
bool kiln_script_needs_page(const kiln_script *script);
bool kiln_script_reads_colors(const kiln_script *script);

/* To pass to kiln_builder_add_material. The script has a stage, or is a sky. */
kiln_material_desc kiln_script_material(kiln_builder *builder, const char *name, const kiln_script *script,
                                        kiln_script_lighting light);

/* Readies a quad of a script that faces the camera, by moving its corners to what they turn about. */
void kiln_autosprite_pivot(kiln_facing facing, kiln_world_vertex quad[4]);
/* The same for every quad of a key-framed mesh, whose frames are yet to be set. */
void kiln_autosprite_pivot_frames(kiln_builder *builder, kiln_facing facing, kiln_mesh_desc *mesh,
                                  float *positions, float *normals, uint32_t frame_count);
