/* image.h: textures, environments and targets. Their pixels live on the device alone. */
#pragma once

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
} target_resource;

kiln_status kiln_texture_define(const kiln_change *change, kiln_error *err);
kiln_status kiln_texture_change(const kiln_change *change, kiln_error *err);
kiln_status kiln_environment_define(const kiln_change *change, kiln_error *err);
kiln_status kiln_target_define(const kiln_change *change, kiln_error *err);
