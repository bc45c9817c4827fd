/* step.h: one step of a scene, from connecting to its figures. */
#pragma once

#include "summary.h"

typedef struct bench_outcome {
    const bench_scene *scene;
    const bench_step *step;
    const struct bench_outcome *baseline; /* what it is a multiple of, or NULL */
    char label[32];                       /* such as "sweep 250" */

    uint32_t width, height, entities;
    bench_timing timing;
    bench_summary summary;
    char device[128], geometry_path[8];
    bool software;
    uint32_t driver_threads;
    uint64_t client_peak_bytes, daemon_peak_bytes;
} bench_outcome;

/* Fills the outcome from `width` on. Finish its timing even if this fails. */
kiln_status bench_step_run(const cli_run *run, const bench_options *options, double until_ms,
                           bench_outcome *outcome, kiln_error *err);
/* Whether the daemon is known to have spent much of its time waiting for a core. */
bool bench_outcome_was_crowded(const bench_outcome *outcome);
/* Its frame time as a multiple of its baseline's. */
double bench_outcome_ratio(const bench_outcome *outcome, uint32_t mode);
