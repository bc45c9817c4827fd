/* names.h: what the name of a file or a folder says about it, in any letter case. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* The length of a path up to its last slash of either kind, with the slash. */
int kiln_name_folder_length(const char *path);
/* The length of a name less its extension. */
size_t kiln_name_stem_length(const char *name, size_t length);
bool kiln_name_ends_with(const char *name, const char *ending);
/* Whether any step of a relative path starts with a dot. */
bool kiln_name_is_hidden(const char *path);
/* Alphabetical order, as the id games have it: in capitals. */
int kiln_compare_names(const char *a, const char *b);
/* The reverse of that, for qsort and a list of `const char *`. */
int kiln_compare_last_first(const void *a, const void *b);

/* ---- By the end of a path ---- */

bool kiln_name_is_image(const char *path);
/* A model, a map, or a file that goes with one, in a format of the id games. */
bool kiln_name_is_game_file(const char *path);
/* A zip is none: it is a download, and no game would read it. */
bool kiln_name_is_game_archive(const char *path);

/* ---- By the first step of a relative path ---- */

/* Where a model's images are kept, beside its own folder. */
bool kiln_name_is_image_folder(const char *path);
/* One of those that may as well hold someone's photographs. */
bool kiln_name_is_photo_folder(const char *path);
/* Where a game keeps its models and maps. */
bool kiln_name_is_model_folder(const char *path);
/* Those, and where it keeps what they use. */
bool kiln_name_is_game_folder(const char *path);
