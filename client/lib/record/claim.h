/* claim.h: taking a file to record to. It is locked, so that no other client or process takes it too.
 *
 * No file that has content is ever written to. A recording that is to replace another grows under a numbered
 * name, where a crash leaves it, and is renamed once it is complete. */
#pragma once

#include "fail.h"

#include <stdbool.h>

typedef struct {
    int file;
    char *path;
    bool created;   /* there was no file, not even an empty one */
    char *replaces; /* the path of the old recording, or NULL */
    int old_file;   /* that one, locked */
} kiln_claim;

/* Takes the first of name.ext, name.2.ext, name.3.ext... that is missing or empty. With `inherit`, a numbered
 * file gets the permissions of name.ext. */
kiln_status kiln_claim_next(kiln_claim *claim, const char *path, bool inherit, kiln_error *err);
/* Refuses a file that is not a recording, or that another client is recording to. */
kiln_status kiln_claim_replace(kiln_claim *claim, const char *path, kiln_error *err);
/* Renames the file over the recording that it replaces, if there is one. */
kiln_status kiln_claim_commit(const kiln_claim *claim, kiln_error *err);
/* Accepts a zeroed claim. */
void kiln_claim_finish(kiln_claim *claim, bool discard);
