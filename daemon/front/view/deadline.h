/* deadline.h: how long the front end may work on one frame. Memory bounds most of its work, but not that on
 * the triangles which it drops. The clock is the thread's own, so time spent stopped does not count. */
#pragma once

#include "clock.h"
#include "fiber.h"

#include <stdatomic.h>

#include <stdbool.h>
#include <stdint.h>

/* Work is counted in triangles and vertices. Reading this clock is a system call, which few frames reach. */
enum { KILN_WORK_BETWEEN_LOOKS = 1 << 22, KILN_WORK_OF_A_PASS = KILN_WORK_BETWEEN_LOOKS / 8 };

typedef struct {
    double allowed_s; /* 0 for ever */
    const atomic_bool *unwanted;
    double spent_ms, looked_ms;
    uint64_t work;
    bool passed;
} kiln_deadline;

/* Lets other clients be served now and then. False once it has passed, or the frame's client has gone. */
static inline bool kiln_deadline_allows(kiln_deadline *deadline, uint64_t work)
{
    if ((deadline->work += work) < KILN_WORK_BETWEEN_LOOKS)
        return true;
    deadline->work = 0;
    if (deadline->looked_ms != 0)
        deadline->spent_ms += kiln_clock_ms(CLOCK_THREAD_CPUTIME_ID) - deadline->looked_ms;
    kiln_fiber_share();
    deadline->looked_ms = kiln_clock_ms(CLOCK_THREAD_CPUTIME_ID);
    deadline->passed =
        *deadline->unwanted || (deadline->allowed_s > 0 && deadline->spent_ms > 1000 * deadline->allowed_s);
    return !deadline->passed;
}
