/* target.h: what views are drawn for. A target holds its size, its settings and what lasts from one frame to
 * the next. */
#pragma once

#include "overlay/history.h"
#include "probes.h"
#include "resource.h"

#include <math.h>

typedef struct {
    kiln_resource base;
    uint32_t width, height, flags;
    kiln_overrides overrides;
    /* For each eye: the time of the frame that it last adapted to; NaN if it must start afresh. */
    double adapted_at_s[KILN_EYES];
    /* Either may be NULL. A frame writes the second, and they change places if it is accepted. */
    kiln_kept_probes *probes, *next_probes;
    size_t probe_bytes;
    kiln_history history;
    float scale; /* of the display that it is on; 0 if it is on none */

} target_resource;

/* How much to enlarge what the daemon itself draws on it. */
static inline float kiln_target_scale(const target_resource *target)
{
    return KILN_MIN(KILN_MAX(target->scale, 1), 8);
}

void kiln_target_reset_adaptation(target_resource *target);
/* Keeps what the frame with this serial has captured, if anything. */
void kiln_target_commit_probes(target_resource *target, uint64_t serial);
/* Its size is within the limit, and a resize adds no flag. */
kiln_status kiln_target_check(const kiln_change *change, kiln_error *err);
kiln_status kiln_target_define(const kiln_change *change, kiln_error *err);
/* As kiln_resource_publish, but a resize with no label keeps the one that others know the target by. */
void kiln_target_publish(const kiln_change *change, target_resource *target);
/* A window's target takes its size from the window. */
void kiln_target_fit_window(target_resource *target, uint32_t width, uint32_t height, float scale);
