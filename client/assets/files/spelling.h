/* spelling.h: matches names with either slash, in any letter case, and however their accents are encoded. */
#pragma once

#include <stdbool.h>

/* The path of the regular file at `prefix` and `name` in a folder, which the caller frees; or NULL. The
 * folder is the first `folder_length` bytes of `folder`, which are taken as they are. */
char *kiln_spelling_find(const char *folder, int folder_length, const char *prefix, const char *name);

/* Whether the last steps of a path are those of the name. */
bool kiln_spelling_ends_with(const char *path, const char *name);
