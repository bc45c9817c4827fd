/* step.h: one step of a scene, from connecting to its figures. */
#pragma once

#include "advice.h"
#include "load.h"

typedef struct bench_outcome {
    const bench_scene *scene;
    const bench_step *step;
    const struct bench_outcome *baseline; /* what it is a multiple of, or NULL */
    char label[32];                       /* such as "sweep 250" */

    uint32_t width, height, entities, views;
    /* In the pacing that the options ask for, and in the other one. */
    bench_timing timing, other_timing;
    bench_summary summary, other_summary;
    /* Those two summaries. The other is NULL with --brief, or if a recording is too short to pipeline. */
    const bench_summary *pipelined, *lockstep;
    bench_means device_times; /* of frames with the timers on */
    bench_load load;
    bench_advice advice;
    char device[128], geometry_path[8];
    bool software;
    uint32_t driver_threads;
    uint64_t client_peak_bytes, daemon_peak_bytes;
} bench_outcome;

/* Fills the outcome from `width` on. Finish its timings even if this fails. */
kiln_status bench_step_run(const cli_run *run, const bench_options *options, double until_ms,
                           bench_outcome *outcome, kiln_error *err);
/* Its frame time as a multiple of its baseline's. */
double bench_outcome_ratio(const bench_outcome *outcome, uint32_t mode);
