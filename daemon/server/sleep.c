#include "sleep.h"
#include "clock.h"

#include <limits.h>
#include <math.h>
#include <sched.h>

enum { BRIEF_MS = 1, ENOUGH_IN_A_ROW = 6 };

void kiln_sleep(kiln_sleeper *sleeper, struct pollfd *items, size_t count, double most_ms)
{
    if (most_ms <= 0) {
        poll(items, count, 0);
        return;
    }
    const double start_ms = kiln_now_ms();
    int ready = 0;
    if (sleeper->brief_waits == ENOUGH_IN_A_ROW)
        while (!(ready = poll(items, count, 0)) && kiln_now_ms() - start_ms < BRIEF_MS)
            sched_yield();
    const double left_ms = fmax(most_ms - (kiln_now_ms() - start_ms), 0);
    if (!ready)
        ready = poll(items, count, isinf(left_ms) ? -1 : (int)fmin(ceil(left_ms), INT_MAX));
    if (ready <= 0 || kiln_now_ms() - start_ms >= BRIEF_MS)
        sleeper->brief_waits = 0;
    else if (sleeper->brief_waits < ENOUGH_IN_A_ROW)
        sleeper->brief_waits++;
}
