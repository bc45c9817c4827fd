/* skin.h: a Quake 3 .skin file, which gives each of a model's surfaces another shader. */
#pragma once

#include "builder.h"

#include <kiln/game.h>

typedef struct {
    kiln_builder *builder;
    kiln_game_skin skin; /* empty with no file */
    bool is_spare;       /* it is only for surfaces whose own shaders are not found */
} kiln_skin_file;

/* Changes the text, which may be NULL. The result is in the builder's memory. */
kiln_game_skin kiln_skin_parse(kiln_builder *builder, char *text);

/* Adds the names of the model's skin files to the builder's variants. Reading one does this too. */
void kiln_skin_list_files(kiln_builder *builder);
/* Unless the builder has it already, in any letter case. */
void kiln_skin_add_variant(kiln_builder *builder, const char *name);

/* For upper.md3, the variant "red" is upper_red.skin beside it. One that is missing fails the builder, and
 * lists the others. NULL takes upper_default.skin, upper.skin or upper_0.skin, or else the first as a spare.
 * A running game applies skins itself, and gets none.
 */
kiln_skin_file kiln_skin_file_read(kiln_builder *builder, const char *variant);
/* Whether there is a file for a variant. */
bool kiln_skin_file_exists(kiln_builder *builder, const char *variant);

/* The shader that the skin gives a surface, or else its own. */
const char *kiln_skin_file_shader(const kiln_skin_file *skin, const char *surface, const char *own_shader);
/* The builder's material for the shader that the skin gives a surface, or else for its own. Surfaces with one
 * shader share it. 0 is a surface that is not to be drawn. */
uint32_t kiln_skin_file_material(const kiln_skin_file *skin, const char *surface, const char *own_shader);
