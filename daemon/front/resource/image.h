/* image.h: textures, environments and targets. Their pixels live on the device alone. */
#pragma once

#include "overlay/history.h"
#include "pacer.h"
#include "resource.h"

typedef struct {
    kiln_resource base;
    kiln_texture_desc desc; /* without its pointers */
} texture_resource;

typedef struct {
    kiln_resource base;
    uint32_t width, height, flags;
    kiln_overrides overrides;
    /* The time of the frame that the eye last adapted to; NaN if it must start afresh. */
    double adapted_at_s;
    kiln_history history;
    float scale; /* of the display that it is on; 0 if it is on none */

    /* The server's. */
    struct kiln_window_target *window_target; /* NULL unless it is a window */
    kiln_pacer pacer;
    uint64_t paced_frame; /* the last that moved the pacer on */
} target_resource;

/* How much to enlarge what the daemon itself draws on it. */
static inline float kiln_target_scale(const target_resource *target)
{
    return KILN_MIN(KILN_MAX(target->scale, 1), 8);
}

kiln_status kiln_texture_define(const kiln_change *change, kiln_error *err);
kiln_status kiln_texture_change(const kiln_change *change, kiln_error *err);
kiln_status kiln_environment_define(const kiln_change *change, kiln_error *err);
/* Its size is within the limit, and a resize adds no flag. */
kiln_status kiln_target_check(const kiln_change *change, kiln_error *err);
kiln_status kiln_target_define(const kiln_change *change, kiln_error *err);
/* As kiln_resource_publish, but a resize with no label keeps the one that others know the target by. */
void kiln_target_publish(const kiln_change *change, target_resource *target);
