/* deadline.h: how long the front end may work on one frame. Memory bounds most of its work, but not that on
 * the triangles which it drops. The clock is the thread's own, so time spent stopped does not count. */
#pragma once

#include "clock.h"

#include <stdbool.h>
#include <stdint.h>

/* Work is counted in triangles and vertices. Reading this clock is a system call, which few frames reach. */
enum { KILN_WORK_BETWEEN_LOOKS = 1 << 22, KILN_WORK_OF_A_PASS = KILN_WORK_BETWEEN_LOOKS / 8 };

typedef struct {
    double allowed_s; /* 0 for ever */
    double first_look_ms;
    uint64_t work;
    bool passed;
} kiln_deadline;

/* False once it has passed. */
static inline bool kiln_deadline_allows(kiln_deadline *deadline, uint64_t work)
{
    if ((deadline->work += work) < KILN_WORK_BETWEEN_LOOKS || deadline->allowed_s == 0)
        return true;
    const double now_ms = kiln_clock_ms(CLOCK_THREAD_CPUTIME_ID);
    deadline->work = 0;
    deadline->first_look_ms = deadline->first_look_ms != 0 ? deadline->first_look_ms : now_ms;
    deadline->passed = now_ms - deadline->first_look_ms > 1000 * deadline->allowed_s;
    return !deadline->passed;
}
