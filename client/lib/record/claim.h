/* claim.h: taking a file to record to. It is locked, so that no other client or process takes it too. */
#pragma once

#include "fail.h"

#include <stdbool.h>

typedef struct {
    int file;
    char *path;
} kiln_claim;

/* Empties the file, unless another client is recording to it. */
kiln_status kiln_claim_replace(kiln_claim *claim, const char *path, kiln_error *err);
/* Takes the first of name.ext, name.2.ext, name.3.ext... that is missing or empty. */
kiln_status kiln_claim_next(kiln_claim *claim, const char *path, kiln_error *err);
void kiln_claim_finish(kiln_claim *claim, bool discard);
