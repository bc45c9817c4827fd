/* destination.h: the files of one run of `kiln record`.
 *
 * libkiln writes to the first free numbered name, so an old recording is not touched while the command runs.
 * Afterwards the new files each move up a place. */
#pragma once

#include "cli.h"

#include <limits.h>

typedef struct {
    char **paths;
    size_t count;
} cli_listing;

typedef struct {
    char path[PATH_MAX]; /* as it was given, unless that is a link */
    int old_file;        /* the recording that is to be replaced, locked; or -1 */
    cli_listing before,
        made; /* the file and its numbered siblings: those that were there, and the new ones */
} cli_destination;

/* Refuses a file that is not a recording, or is being recorded to. Finish it even if this fails. */
kiln_status cli_destination_init(cli_destination *to, const char *given, kiln_error *err);
/* Fills `made`, in the order in which libkiln takes names. */
kiln_status cli_destination_collect(cli_destination *to, kiln_error *err);
/* The first new file that holds a frame replaces the old one, and each later one takes the name left free. */
kiln_status cli_destination_replace(cli_destination *to, kiln_error *err);
/* Whether there was an old recording, and no new one has taken its name. */
bool cli_destination_keeps_old(const cli_destination *to);
void cli_destination_finish(cli_destination *to);
