/* mounts.h: the folders and archives that a model's files are looked for in. Finding a game also grants what
 * may be read in it. */
#pragma once

#include "access.h"
#include "archive.h"

typedef struct {
    const char *folder;    /* its path, which ends in a slash */
    kiln_archive *archive; /* held for as long as the list is; NULL for none */
    bool is_guess;         /* it is only above the model, so a file right in it is not taken for the game's */
} kiln_mount;

typedef struct {
    kiln_context *context;
    kiln_access *access;
    KILN_ARRAY(kiln_mount) list; /* an earlier one overrides a later one */
} kiln_mounts;

/* Adds a folder with its archives, an archive, or a folder in one. A hidden file is passed over: it is named
 * only to be granted. */
kiln_status kiln_mounts_add(kiln_mounts *mounts, const char *path, kiln_error *err);
/* Adds what is above a model, which need not exist: within its archive, and if it has a game, on the disk
 * too. Gives the model's name from the root, or NULL if nothing marks a root. */
const char *kiln_mounts_add_above(kiln_mounts *mounts, const char *model);
void kiln_mounts_finish(kiln_mounts *mounts);
