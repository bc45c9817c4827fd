/* viewport.h: the size of a view, which both sides need in order to count credit. */
#pragma once

#include "format.h"
#include "wire.h"

#include <math.h>
#include <stdbool.h>

static inline bool kiln_view_has_viewport(const kiln_view *view)
{
    const float *given = view->viewport;
    return given[0] != 0 || given[1] != 0 || given[2] != 0 || given[3] != 0;
}

typedef struct {
    uint32_t width, height;
} kiln_size;

/* Of what a view draws, on a target of this size. */
static inline kiln_size kiln_view_size(const kiln_view *view, kiln_size target)
{
    if (!kiln_view_has_viewport(view))
        return target;
    return (kiln_size){ (uint32_t)fminf(fmaxf(roundf(view->viewport[2]), 1), KILN_MAX_SIDE),
                        (uint32_t)fminf(fmaxf(roundf(view->viewport[3]), 1), KILN_MAX_SIDE) };
}

/* The bytes that a view returns. Its colour is the whole target's. */
static inline uint64_t kiln_view_returned_bytes(const kiln_view *view, kiln_size target)
{
    const kiln_size own = kiln_view_size(view, target);
    return kiln_outputs_bytes(view->outputs & KILN_OUTPUT_COLOR, target.width, target.height) +
           kiln_outputs_bytes(view->outputs & ~KILN_OUTPUT_COLOR, own.width, own.height);
}
