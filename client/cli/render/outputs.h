/* outputs.h: the files that `kiln render` writes, for a still or for each frame of a sequence. */
#pragma once

#include "sequence.h"

#include <jansson.h>
#include <kiln/scene.h>

typedef enum { CLI_PICTURE, CLI_HDR, CLI_DEPTH, CLI_IDS, CLI_NORMALS, CLI_OUTPUTS } cli_output;

/* Zero is safe to finish. */
typedef struct {
    const char *given[CLI_OUTPUTS]; /* by the flags; NULL for those not wanted */
    bool is_transparent;            /* the background is */
    const char *id_names_path;      /* NULL if they are not wanted */
    json_t *id_names;
    cli_paths numbered[CLI_OUTPUTS];
    cli_sequence *sequences; /* one for each output; NULL for a still */
    const char **paths;      /* CLI_OUTPUTS for each frame, and then id_names_path */
    size_t count;
    uint32_t wanted; /* kiln_output bits */
} cli_outputs;

cli_reader cli_read_ids_by; /* uint32_t: a kiln_ids_by */

/* Names every file, and checks its format. `frames` is 0 for a still. */
kiln_status cli_outputs_plan(cli_outputs *outputs, size_t frames, kiln_error *err);
/* Refuses to write over or remove any of these. */
kiln_status cli_outputs_protect(const cli_outputs *outputs, const char *const *inputs, size_t count,
                                kiln_error *err);
/* Makes the table, if it is wanted. It is written with the first frame. */
kiln_status cli_outputs_name_ids(cli_outputs *outputs, const kiln_scene *scene, kiln_ids_by by,
                                 kiln_error *err);
kiln_status cli_outputs_write(const cli_outputs *outputs, size_t frame, const kiln_result *result,
                              kiln_error *err);
void cli_outputs_finish(cli_outputs *outputs);
