/* playback.h: a recording in place of a scene. Its frames come only in order, so each mode of each pacing has
 * a replay of its own, and they advance through the recording together, round by round. */
#pragma once

#include "measure.h"

extern const bench_scene bench_recording; /* a step's amount is 1 if it spends the client's own time */

kiln_status bench_playback_init(bench_harness *harness, const bench_step *step, kiln_error *err);
/* Readies one replay for `frames` more. It starts again if asked to, or if it has too few left. */
kiln_status bench_playback_cue(bench_harness *harness, uint32_t mode, bool lockstep, bool rewind,
                               uint32_t frames, kiln_error *err);
kiln_status bench_playback_set(bench_harness *harness, const char *key, const char *value, kiln_error *err);
/* Gives the number of the next frame, and adds the time that is to pass before it. */
uint32_t bench_playback_peek(const bench_harness *harness, double *work_ms, double *sleep_ms);
kiln_status bench_playback_submit(bench_harness *harness, kiln_error *err);
/* The picture is that of the frame's last view, and gives the harness its size. */
kiln_status bench_playback_wait(bench_harness *harness, kiln_result **out, const kiln_image **picture,
                                kiln_error *err);
void bench_playback_finish(bench_harness *harness);
