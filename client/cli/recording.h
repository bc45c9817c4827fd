/* recording.h: what the commands that take a recording share. */
#pragma once

#include "cli.h"

#include <kiln/record.h>
#include <stdio.h>

/* One line: its frames, its length, and whether it was cut short. */
void cli_recording_summarise(FILE *out, const char *path, const kiln_recording *recording);
/* All that it says of itself, on stdout. */
void cli_recording_print(const char *path, const kiln_recording *recording, bool as_json);
/* The mean of a frame's own time, and of the work in it. The first frame, which loads, is left out. */
kiln_recorded_frame cli_recording_mean_frame(const kiln_recording *recording);

/* instants_ms has the start, and then the arrival of each frame up to range[1]. It is overwritten. */
void cli_timedemo_print(double *instants_ms, const uint32_t range[2], bool as_json);

/* Starts a replay with --set's settings. Stop it even if this fails. */
kiln_status cli_replay_start(kiln_client *client, const kiln_recording *recording, uint32_t flags,
                             const cli_settings *settings, kiln_replay **out, kiln_error *err);
