/* outputs.h: the files that `kiln render` writes, for a still or for each frame of a sequence. */
#pragma once

#include "sequence.h"

typedef enum { CLI_PICTURE, CLI_HDR, CLI_DEPTH, CLI_IDS, CLI_NORMALS, CLI_OUTPUTS } cli_output;

/* Zero is safe to finish. */
typedef struct {
    const char *given[CLI_OUTPUTS]; /* by the flags; NULL for those not wanted */
    bool is_transparent;            /* the background is */
    cli_paths numbered[CLI_OUTPUTS];
    cli_sequence *sequences; /* one for each output; NULL for a still */
    const char **paths;      /* CLI_OUTPUTS for each frame */
    size_t count;
    uint32_t wanted; /* kiln_output bits */
} cli_outputs;

/* Names every file, and checks its format. `frames` is 0 for a still. */
kiln_status cli_outputs_plan(cli_outputs *outputs, size_t frames, kiln_error *err);
/* Refuses to write over or remove any of these. */
kiln_status cli_outputs_protect(const cli_outputs *outputs, const char *const *inputs, size_t count,
                                kiln_error *err);
kiln_status cli_outputs_write(const cli_outputs *outputs, size_t frame, const kiln_result *result,
                              kiln_error *err);
void cli_outputs_finish(cli_outputs *outputs);
