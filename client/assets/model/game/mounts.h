/* mounts.h: the folders and archives that make up a game, as a list of kiln_mount. An earlier one overrides a
 * later one. */
#pragma once

#include "archive.h"
#include "model/form.h"

typedef struct {
    const char *folder;    /* its path, which ends in a slash */
    kiln_archive *archive; /* held for as long as the list is; NULL for none */
    bool is_guess;         /* it is only above the model, so a file right in it is not taken for the game's */
} kiln_mount;

/* Adds a folder with its archives, an archive, or a folder in one. Anything else fails the form. */
void kiln_mounts_add(kiln_form *form, kiln_buffer *mounts, const char *path);
/* Adds what is found above the form's file, which need not exist. Gives the file's name from the game's
 * root, or NULL if nothing marks a root. */
const char *kiln_mounts_add_above(kiln_form *form, kiln_buffer *mounts);
void kiln_mounts_finish(kiln_buffer *mounts);

/* Alphabetical order, as the games have it: in capitals. */
int kiln_compare_names(const char *a, const char *b);
