/* script_material.h: a shader script as one material, whose custom shader does all of its stages in one pass.
 *
 * The game blends encoded colours in a frame buffer where 0.5 is white, which leaves room for light that is
 * twice as bright. The shader works on those same numbers, and decodes them once, at the end. Light maps and
 * vertex colours are on that scale too. */
#pragma once

#include "game/script.h"
#include "world/world.h"

/* The light that a map gives a surface. With no texture the surface is a model's, which Kiln lights. */
typedef struct {
    kiln_texture texture; /* read by uv1; white for a surface that has no light map */
    vec4s page;           /* the scale and offset from uv1 to the texture, if kiln_paint_needs_page */
} kiln_paint_light;

/* The game's script of that name, or else the one that it makes up for a bare image. */
kiln_script kiln_paint_find_script(kiln_form *form, const char *name, bool has_light_map);

/* Whether uv1 must stay as the map has it, and not be moved into an atlas. */
bool kiln_paint_needs_page(const kiln_script *script);
bool kiln_paint_reads_colors(const kiln_script *script);

/* To pass to kiln_form_add_material. The script has a stage, or is a sky. */
kiln_material_desc kiln_paint_material(kiln_form *form, const char *name, const kiln_script *script,
                                       kiln_paint_light light);

/* Readies a quad of a script that faces the camera, by moving its corners to what they turn about. */
void kiln_paint_pivot(kiln_facing facing, kiln_world_vertex quad[4]);
