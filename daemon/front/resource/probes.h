/* probes.h: what the front end knows of a capture of the scene's light, whose images are on the device. */
#pragma once

#include "frame.h"

enum { KILN_MOST_AXES = 256 };

typedef struct {
    box region;      /* in the world; empty if nothing is captured */
    uint32_t groups; /* of axes, that have ray maps */
    uint32_t side;   /* of those maps */
    const kiln_ray_axis *axes;
    bool has_reflections;
    f4 reflected_at;
} kiln_probes;

/* What a target remembers, to use its capture again in later frames. */
typedef struct {
    uint64_t serial; /* of the frame that wrote this */
    kiln_probes probes;
    kiln_ray_axis axes[KILN_MOST_AXES];
    uint64_t recipe, contents; /* hashes: of how it was captured, and of what */
    double captured_at_s, drawn_at_s;
    KILN_ARRAY(uint64_t) things; /* a hash of each that the frame had, in order, to tell those that move */
} kiln_kept_probes;
