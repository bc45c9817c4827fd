/* game.h: small things that the readers of the id games' formats share. */
#pragma once

#include "builder.h"

/* The model's file name, with no folder and no extension. */
const char *kiln_game_model_stem(kiln_builder *builder);

/* A text file's content, decoded, which the caller may change. A NULL path gives NULL, and
 * so does a file that cannot be read, with a warning. */
char *kiln_game_read_text(kiln_builder *builder, const char *path);

/* Whether a variant is a skin's number, which then goes in `out`. */
bool kiln_game_is_number(const char *variant, uint32_t *out);
