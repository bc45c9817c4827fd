/* game.h: the files of the game that a model belongs to: the desc's mounts, and the folders and archives
 * found above the model. docs/archives.md gives the order. Nothing is looked at until a name is asked for.
 *
 * Names:  as a game writes them, from its root, with either slash and in any letter case.
 * Paths:  last as long as the form, and suit kiln_form_open and kiln_form_add_image_file.
 * Errors: a name that is not found gives NULL or 0, and no warning. */
#pragma once

#include "model/form.h"

/* Changes the form's path to where the model is found, if that is in a mount. A failure is the form's. */
void kiln_game_start(kiln_form *form, const kiln_asset_desc *desc);
void kiln_game_finish(kiln_form *form);

/* The path of a file, such as "gfx/palette.lmp". */
const char *kiln_game_find(kiln_form *form, const char *name);
/* The same from the model's own folder, in any mount, such as "animation.cfg". */
const char *kiln_game_find_sibling(kiln_form *form, const char *name);

/* For a file in one of the mounts, the path of the one that the game has by its name. */
const char *kiln_game_find_override(kiln_form *form, const char *path);

/* The paths of a folder's files that end in `ending`, in alphabetical order of their names, and then NULL. Of
 * several with one name, it has the one that overrides. A NULL folder is the model's own. */
const char *const *kiln_game_list(kiln_form *form, const char *folder, const char *ending);

/* How many mounts override the one that holds this path. */
uint32_t kiln_game_depth(const kiln_form *form, const char *path);

/* The model's file name, with no folder and no extension. */
const char *kiln_game_model_stem(kiln_form *form);

/* A text file's content, less any byte order mark, which the caller may change. A NULL path gives NULL, and
 * so does a file that cannot be read, with a warning. */
char *kiln_game_read_text(kiln_form *form, const char *path);

/* Whether a variant is a skin's number, which then goes in `out`. */
bool kiln_game_is_number(const char *variant, uint32_t *out);
