/* history.h: how a target's latest frames went, for its statistics and its lagometer. Zero has none. */
#pragma once

#include <kiln/types.h>
#include <stdbool.h>

enum { KILN_HISTORY_FRAMES = 120 };

typedef struct {
    float queued_ms;  /* from its arrival until the front end took it */
    float latency_ms; /* from its arrival until its pixels were ready */
    bool dropped;
} kiln_lag;

typedef struct {
    uint32_t frames;
    double span_ms, front_ms, back_ms, wait_ms;
    uint32_t draws, triangles; /* of the last */
} kiln_frame_totals;

typedef struct {
    kiln_lag lags[KILN_HISTORY_FRAMES]; /* a ring */
    uint64_t count;
    double last_done_ms;
    kiln_frame_totals running, shown; /* the second changes seldom enough to be read */
} kiln_history;

void kiln_history_add(kiln_history *history, const kiln_timings *timings);
void kiln_history_drop(kiln_history *history);
