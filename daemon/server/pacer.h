/* pacer.h: the arithmetic of frame rates. It reads no clock. */
#pragma once

#include <math.h>
#include <stdint.h>

/* After a stall, frames run early to make up for no more than this. */
enum { KILN_CATCH_UP_MS = 50 };

/* Each frame has a slot, a fixed step after the one before. So being woken late costs nothing on average,
 * where measuring from the start of the last frame would add every delay to the step. Zero has had no frame.
 */
typedef struct {
    double slot_ms; /* the last frame's */
    double step_ms; /* 0 if that was not paced */
} kiln_pacer;

/* When the next frame may start. A step of 0 is no limit. */
static inline double kiln_pacer_due_ms(const kiln_pacer *pacer, double step_ms)
{
    return step_ms > 0 && pacer->step_ms > 0 ? pacer->slot_ms + step_ms : -INFINITY;
}

/* A frame starts, at or after its time. A new rate owes nothing to the old one. */
static inline void kiln_pacer_start(kiln_pacer *pacer, double step_ms, double now_ms)
{
    pacer->slot_ms =
        step_ms == pacer->step_ms ? fmax(pacer->slot_ms + step_ms, now_ms - KILN_CATCH_UP_MS) : now_ms;
    pacer->step_ms = step_ms;
}

/* Frames a second, over the last second or so. Zero has had no frame. */
typedef struct {
    double since_ms, last_ms; /* two frames' times, */
    uint32_t count;           /* and the frames from the first to the second, both included */
    double fps;               /* of the last span that was long enough */
} kiln_rate;

enum { KILN_RATE_SPAN_MS = 1000 };

static inline void kiln_rate_count(kiln_rate *rate, double now_ms)
{
    if (!rate->count || now_ms - rate->since_ms >= KILN_RATE_SPAN_MS)
        *rate = (kiln_rate){ .since_ms = now_ms,
                             .fps = rate->count ? rate->count * 1000 / (now_ms - rate->since_ms) : 0 };
    rate->last_ms = now_ms;
    rate->count++;
}

/* 0 once a span has passed with no frame, in which two were due. */
static inline double kiln_rate_fps(const kiln_rate *rate, double now_ms)
{
    const double span_ms = rate->last_ms - rate->since_ms;
    const double fps = rate->fps > 0 || span_ms <= 0 ? rate->fps : (rate->count - 1) * 1000 / span_ms;
    return now_ms - rate->last_ms > KILN_RATE_SPAN_MS && (now_ms - rate->last_ms) * fps > 2000 ? 0 : fps;
}
