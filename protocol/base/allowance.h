/* allowance.h: a cap on the memory that one piece of work may take. While one is in force on a thread, every
 * buffer that grows there draws on it, so that no list needs a limit of its own. To the code that asked, a
 * refusal looks like memory running out. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    size_t bytes, spent;
    size_t wanted; /* what it would have had to be, for the first thing that was refused; else 0 */
} kiln_allowance;

/* For the calling thread. NULL, the default, refuses nothing. Returns the one that was in force. */
kiln_allowance *kiln_allowance_impose(kiln_allowance *allowance);
/* Asks before allocating what is not a buffer. */
bool kiln_allowance_take(size_t bytes);
/* Asks for a block of `held` bytes to grow to `least`, or better `most`. Returns what it may be, or 0. */
size_t kiln_allowance_grow(size_t held, size_t least, size_t most);
