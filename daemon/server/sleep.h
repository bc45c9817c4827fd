/* sleep.h: how the main loop waits.
 *
 * Waking a core that has gone idle can take longer than a light frame, above all in a virtual machine. So
 * while the loop's waits are all brief, it stays awake for the next, and gives way to any thread that has
 * work. */
#pragma once

#include <poll.h>
#include <stddef.h>

typedef struct {
    unsigned brief_waits; /* in a row */
} kiln_sleeper;

/* Until one of the items is ready, or for `most_ms`, which may be infinite. */
void kiln_sleep(kiln_sleeper *sleeper, struct pollfd *items, size_t count, double most_ms);
