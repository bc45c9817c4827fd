/* overriding.h: how one author's overrides of one owner follow each other, wherever they are kept. */
#pragma once

#include "wire.h"

#include <string.h>

/* The fields that an earlier one still sets. It gives up what the next sets, so that dragging a slider leaves
 * a single override. The names of their parameters are given apart, and are not NULL. */
static inline uint32_t kiln_override_fields_left(const kiln_override *old, const char *old_param,
                                                 const kiln_override *next, const char *next_param)
{
    if (old->id != next->id || old->material.id != next->material.id)
        return old->fields;
    const uint32_t other_param = strcmp(old_param, next_param) != 0 ? KILN_OVERRIDE_PARAM : 0;
    return next->fields ? old->fields & (~next->fields | other_param) : 0;
}
