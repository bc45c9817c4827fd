/* advice.h: from the figures to the answer: whether to use smp, why, and whether to pipeline. No I/O. */
#pragma once

#include "summary.h"

typedef enum { BENCH_ON, BENCH_OFF, BENCH_EITHER, BENCH_UNSURE, BENCH_ANSWERS } bench_answer;

typedef enum {
    BENCH_WHY_OVERLAP,
    BENCH_WHY_CLIENT,
    BENCH_WHY_TRANSPORT,
    BENCH_WHY_FRONT,
    BENCH_WHY_BACK,
    BENCH_WHY_CORES,
    BENCH_WHY_NO_OVERLAP,
    BENCH_WHY_NOISE,
    BENCH_WHY_ROUNDS,
    BENCH_REASONS
} bench_reason;

extern const char *const bench_answer_names[BENCH_ANSWERS], *const bench_reason_names[BENCH_REASONS];

typedef struct {
    bench_answer smp;
    bench_reason reason;
    const bench_summary *basis; /* the figures that those two come from */
    bool must_pipeline;         /* smp gains, but a client in lockstep would miss most of that */
    bench_answer pipeline;      /* never BENCH_OFF */
    bench_gain pipelining;      /* over lockstep, with smp as advised */
} bench_advice;

/* One of the summaries may be NULL. `spare_core` is whether the machine had one for a second thread. */
bench_advice bench_advise(const bench_summary *pipelined, const bench_summary *lockstep, bool spare_core);
