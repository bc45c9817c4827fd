/* locate.h: finds the files that a model names, however the machine that saved it spelled them. Each call
 * gives the path of a regular file, which the caller frees, or NULL. */
#pragma once

#include "form.h"

/* Tries the name as it is, from the folder that holds the file `from`; then less and less of its front, down
 * to the base name; then that in a `textures` folder. Either slash and any letter case will do. What is found
 * in a mount gives way to a file that overrides it. */
char *kiln_locate_from(kiln_form *form, const char *from, const char *name);

/* The same from the model's folder, and failing that, in its game. */
char *kiln_locate(kiln_form *form, const char *name);

/* The same for a URI, whose %XX escapes are taken first as escapes and then as they stand. */
char *kiln_locate_uri(kiln_form *form, const char *uri);
