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
    kiln_tally *tally = &history->running;
    tally->frames++;
    tally->span_ms +=
        timings->done_ms - (history->shown.frames ? history->last_done_ms : timings->received_ms);
    tally->front_ms += timings->front_ms;
    tally->back_ms += timings->back_ms;
    tally->wait_ms += timings->wait_ms;
    tally->draws = timings->draws;
    tally->triangles = timings->triangles;
    history->last_done_ms = timings->done_ms;
    if (tally->span_ms >= SHOWN_FOR_MS || !history->shown.frames) {
        history->shown = *tally;
        *tally = (kiln_tally){ 0 };
    }
}
