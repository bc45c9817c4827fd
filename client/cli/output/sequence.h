/* sequence.h: numbered frames that take the place of an earlier run's, however many that wrote.
 *
 * Each frame is marked as Kiln's in an extended attribute, and only a marked file that has not changed since
 * is ever removed. */
#pragma once

#include "paths.h"

/* Zero removes nothing, which suits a part of a sequence. */
typedef struct {
    cli_paths earlier; /* the frames to remove, once the first new one is written */
} cli_sequence;

/* Finds the earlier frames, if the paths are numbered. Refuses if a file that cannot be removed would pass
 * for the next frame. */
kiln_status cli_sequence_init(cli_sequence *sequence, const cli_paths *paths, kiln_error *err);
/* Refuses to remove any of these. */
kiln_status cli_sequence_protect(const cli_sequence *sequence, const char *const *inputs, size_t count,
                                 kiln_error *err);
kiln_status cli_sequence_write(cli_sequence *sequence, const char *path, size_t frame,
                               const kiln_image *image, kiln_error *err);
void cli_sequence_finish(cli_sequence *sequence);
