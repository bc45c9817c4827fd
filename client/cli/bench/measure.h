/* measure.h: timing a scene in both threading modes. docs/bench.md gives the method and its reasons. */
#pragma once

#include "scene.h"

enum { BENCH_SINGLE, BENCH_SMP, BENCH_MODES }; /* the values of the setting `smp` */
enum { BENCH_MAX_ROUNDS = 100, BENCH_MAX_FRAMES = 10000 };

/* One timed frame. Instants are kiln_now_ms's, which is the daemon's clock too. */
typedef struct {
    uint32_t frame;
    double start_ms;     /* the client began its own work */
    double record_ms;    /* it began to describe the frame */
    double submitted_ms; /* it had sent it */
    double arrived_ms;   /* it had the pixels */
    double frame_ms;     /* since the pixels before; in lockstep, since start_ms */
    uint64_t hash;       /* of the pixels; a round's last has those of its lead-out too */
    kiln_timings daemon;
} bench_sample;

typedef struct {
    uint32_t rounds, frames;            /* frames a round */
    bench_sample *samples[BENCH_MODES]; /* round after round */
    bool lockstep;
} bench_timing;

/* These three leave `smp` changed, and give up if SIGINT or SIGTERM is pending. Finish the timings even if
 * they fail. */

/* Warms up, and makes room for as many rounds as fit before until_ms, unless the options fix them. `asked`
 * has the pacing that the options ask for. `other` has no rounds with --brief, or if a recording is too short
 * to pipeline. */
kiln_status bench_prepare(bench_harness *harness, const bench_scene *scene, double until_ms,
                          bench_timing *asked, bench_timing *other, kiln_error *err);
/* Times one round in both modes. */
kiln_status bench_measure_round(bench_harness *harness, const bench_scene *scene, bench_timing *timing,
                                uint32_t round, kiln_error *err);
/* Plays the frames of `asked` with the device's timers on, as one round of BENCH_SINGLE. */
kiln_status bench_measure_device(bench_harness *harness, const bench_scene *scene, const bench_timing *asked,
                                 bench_timing *out, kiln_error *err);
void bench_timing_finish(bench_timing *timing);
