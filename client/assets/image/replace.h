/* replace.h: writing a file so that it appears whole or not at all.
 *
 * The bytes go to a temporary file in the same folder, which is renamed over the old one. Symbolic links are
 * followed, and the old file's permissions are kept. A pipe or a device is written to directly.
 * Messages do not name the path: the caller puts it in front. */
#pragma once

#include <kiln/types.h>
#include <limits.h>
#include <stdio.h>

typedef struct {
    FILE *stream;             /* writes need no checks: kiln_replacement_commit finds any that failed */
    char path[PATH_MAX];      /* with links followed */
    char temporary[PATH_MAX]; /* empty if there is none */
} kiln_replacement;

/* Whether the path could be written now. Changes nothing. */
kiln_status kiln_replacement_check(const char *path, kiln_error *err);

kiln_status kiln_replacement_init(kiln_replacement *file, const char *path, kiln_error *err);
kiln_status kiln_replacement_commit(kiln_replacement *file, kiln_error *err);
/* Follows every init, even one that failed. Discards whatever was not committed. */
void kiln_replacement_finish(kiln_replacement *file);
