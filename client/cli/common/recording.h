/* recording.h: what the commands that take a recording share. */
#pragma once

#include "cli.h"

#include <kiln/record.h>
#include <stdio.h>

/* One line: its frames, its length, and whether it was cut short. */
void cli_recording_summarise(FILE *out, const char *path, const kiln_recording *recording);
/* On stderr: how a replay falls short of the run, if it does. */
void cli_recording_warn(const char *path, const kiln_recording *recording);
/* The mean of a frame's own time, and of the work in it. The first frame, which loads, is left out. */
kiln_recorded_frame cli_recording_mean_frame(const kiln_recording *recording);

/* Starts a replay with --set's settings. Stop it even if this fails. */
kiln_status cli_replay_start(kiln_client *client, const kiln_recording *recording, uint32_t flags,
                             const cli_settings *settings, kiln_replay **out, kiln_error *err);
/* Its context is a kiln_replay. */
cli_setter cli_set_on_replay;
