/* fiber.h: work on a stack of its own, which can stop halfway and let the main loop go on.
 *
 * Threads: fibers run on the main thread, one at a time. The two ways to yield do nothing outside a fiber, so
 *          any code may call them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct kiln_fiber kiln_fiber;
typedef void kiln_fiber_task(void *context);

/* NULL if memory runs out. */
kiln_fiber *kiln_fiber_create(void);
/* Accepts NULL. What an unfinished task holds is lost. */
void kiln_fiber_destroy(kiln_fiber *fiber);

/* Both return whether the task has finished. If so, the fiber can start another. */
bool kiln_fiber_start(kiln_fiber *fiber, kiln_fiber_task *task, void *context);
bool kiln_fiber_resume(kiln_fiber *fiber);

void kiln_fiber_yield(void);
/* Yields if the fiber has run for a while. */
void kiln_fiber_share(void);

/* The same for a loop whose turns are too short to read the clock in each. */
static inline void kiln_fiber_share_at(size_t turn)
{
    if (turn % 16384 == 16383)
        kiln_fiber_share();
}
