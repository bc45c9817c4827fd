/* baseline.h: what a kiln_baseline holds, and what its files share. */
#pragma once

#include "desc.h"
#include "store.h"

#include <kiln/baseline.h>

struct kiln_baseline {
    uint32_t flags;
    json_t *name, *driver, *allowed_warnings;
    char *suite;
    size_t root_length; /* of the part of its folder's path that is not its own */
    kiln_store store;

    json_t *pictures, *structures;       /* so far, by name, as the index has them */
    KILN_ARRAY(kiln_store_file) changed; /* an update's, until all the pictures are in */
    json_t *problems, *shown;            /* for the result */
    bool differs;                        /* from the baseline, which an update would mend */
    bool is_blocked;                     /* by a problem that it would not */
    bool holds_less;                     /* than an update would store */
    bool has_warned, saw_something;
};

static inline bool kiln_baseline_updates(const kiln_baseline *baseline)
{
    return baseline->flags & KILN_BASELINE_UPDATE;
}

/* A difference is a problem unless the baseline is being replaced. A fault always is. */
void kiln_baseline_differ(kiln_baseline *baseline, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void kiln_baseline_fault(kiln_baseline *baseline, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
