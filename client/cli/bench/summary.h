/* summary.h: from timed frames to the figures that are reported. No I/O. */
#pragma once

#include "measure.h"

/* Medians, but for p99_ms. */
typedef struct {
    double frame_ms, p99_ms, latency_ms, client_ms, front_ms, back_ms, wait_ms;
} bench_times;

typedef enum {
    BENCH_BOUND_CLIENT,
    BENCH_BOUND_FRONT,
    BENCH_BOUND_BACK,
    BENCH_BOUND_DEVICE,
    BENCH_BOUND_TRANSPORT,
    BENCH_BOUNDS
} bench_bound;

typedef enum { BENCH_GAIN, BENCH_NOISE, BENCH_LOSS, BENCH_UNKNOWN, BENCH_VERDICTS } bench_verdict;

extern const char *const bench_bound_names[BENCH_BOUNDS], *const bench_verdict_names[BENCH_VERDICTS];

typedef struct {
    bench_times modes[BENCH_MODES];
    double speedup, speedup_low, speedup_high, ceiling;
    bench_verdict verdict;
    bench_bound bound;
    bool identical;
    uint32_t draws, triangles, visible; /* of the first timed frame */
} bench_summary;

/* Sorts the values. */
double bench_quantile(double *values, size_t count, double share);
kiln_status bench_summarise(const bench_timing *timing, bool lockstep, bench_summary *out, kiln_error *err);
