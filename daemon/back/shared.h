/* shared.h: what the back end's workers have in common. */
#pragma once

#include "back.h"
#include "gl/context.h"
#include "gl/versions.h"

struct kiln_back {
    kiln_context context; /* the first worker's */
    kiln_device device;
    kiln_sources sources;
    kiln_object_table objects;
    kiln_pixel_pool *pixels;
    kiln_watchdog *watchdog;
    atomic_uint workers;
};
