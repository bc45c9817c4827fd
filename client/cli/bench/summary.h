/* summary.h: from timed frames to the figures that are reported. No I/O. */
#pragma once

#include "measure.h"

/* Medians, but for p99_ms. */
typedef struct {
    double frame_ms, p99_ms, latency_ms, client_ms, front_ms, back_ms, wait_ms;
} bench_times;

/* Times are added, subtracted and compared with each other only as means. A median leaves out the heavy
 * frames, so the medians of the stages do not add up to a frame. */
typedef struct {
    double frame_ms, client_ms, front_ms, back_ms, wait_ms;
    double shadows_ms, scene_ms, post_ms; /* 0 unless the device's timers were on */
} bench_means;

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

/* A speed-up, with a confidence interval from its rounds. */
typedef struct {
    double speedup, low, high;
    bench_verdict verdict;
} bench_gain;

typedef struct {
    bench_times modes[BENCH_MODES];
    bench_means means[BENCH_MODES];
    uint32_t rounds;
    double round_means_ms[BENCH_MODES][BENCH_MAX_ROUNDS];
    bench_gain smp;
    double ceiling;
    bench_bound bound;
    bool identical;
    uint32_t draws, triangles, visible; /* of the first timed frame */
} bench_summary;

/* Sorts the values. */
double bench_quantile(double *values, size_t count, double share);
/* `ratios` has each round's speed-up, and is left sorted. */
bench_gain bench_judge(double speedup, double *ratios, uint32_t count);
bench_means bench_average(const bench_sample *samples, size_t count);
kiln_status bench_summarise(const bench_timing *timing, bench_summary *out, kiln_error *err);
