/* now.h: the commands' clocks. The monotonic one is the daemon's too. */
#pragma once

#include <time.h>

static inline double cli_clock_ms(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

static inline double cli_now_ms(void)
{
    return cli_clock_ms(CLOCK_MONOTONIC);
}
