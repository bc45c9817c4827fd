/* locate.h: finds the files that a model names, however the machine that saved it spelled them. */
#pragma once

/* Tries the name as it is, from the folder that holds `model_path`; then less and less of its front, down to
 * the base name; then that in a `textures` folder. Either slash and any letter case will do. Gives the path
 * of a regular file, which the caller frees, or NULL. */
char *kiln_locate(const char *model_path, const char *name);

/* The same for a URI, whose %XX escapes are taken first as escapes and then as they stand. */
char *kiln_locate_uri(const char *model_path, const char *uri);
