/* clock.h: for timings and time-outs. Nothing that is drawn may depend on these. */
#pragma once

#include <time.h>

static inline double kiln_clock_ms(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

static inline double kiln_now_ms(void)
{
    return kiln_clock_ms(CLOCK_MONOTONIC);
}

/* So long from now, on the monotonic clock. */
static inline struct timespec kiln_timespec_in(double ms)
{
    const long long second = 1000000000, ns = (long long)((kiln_clock_ms(CLOCK_MONOTONIC) + ms) * 1e6);
    return (struct timespec){ ns / second, ns % second };
}
