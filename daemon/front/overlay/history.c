#include "history.h"

enum { SHOWN_FOR_MS = 250 };

void kiln_history_drop(kiln_history *history)
{
    history->lags[history->count++ % KILN_HISTORY_FRAMES] = (kiln_lag){ .dropped = true };
}

void kiln_history_add(kiln_history *history, const kiln_timings *timings)
{
    history->lags[history->count++ % KILN_HISTORY_FRAMES] =
        (kiln_lag){ .queued_ms = (float)(timings->front_start_ms - timings->received_ms),
                    .latency_ms = (float)(timings->done_ms - timings->received_ms) };
    kiln_frame_totals *totals = &history->running;
    totals->frames++;
    totals->span_ms +=
        timings->done_ms - (history->shown.frames ? history->last_done_ms : timings->received_ms);
    totals->front_ms += timings->front_ms;
    totals->back_ms += timings->back_ms;
    totals->wait_ms += timings->wait_ms;
    totals->draws = timings->draws;
    totals->triangles = timings->triangles;
    history->last_done_ms = timings->done_ms;
    if (totals->span_ms >= SHOWN_FOR_MS || !history->shown.frames) {
        history->shown = *totals;
        *totals = (kiln_frame_totals){ 0 };
    }
}
