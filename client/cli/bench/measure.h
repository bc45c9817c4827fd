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
    uint64_t hash;       /* of the pixels */
    kiln_timings daemon;
} bench_sample;

typedef struct {
    uint32_t rounds, frames;            /* frames a round */
    bench_sample *samples[BENCH_MODES]; /* round after round */
} bench_timing;

/* Warms up, then runs rounds until about until_ms, unless the options fix them. Leaves `smp` changed. Gives
 * up if SIGINT or SIGTERM is pending. Finish *out even if this fails. */
kiln_status bench_measure(bench_harness *harness, const bench_scene *scene, double until_ms,
                          bench_timing *out, kiln_error *err);
void bench_timing_finish(bench_timing *timing);
