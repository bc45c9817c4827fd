/* shapes.h: the demo's meshes, each made from a few numbers. */
#pragma once

#include "cli.h"

/* A smooth curve from the first point to the last, steered by the rest. t runs from 0 to 1. */
void demo_curve(const float (*points)[2], size_t count, float t, float out[2]);

/* Turns a curve of (radius, height) about +Y. It runs up the outside, then down any inside. */
kiln_status demo_lathe(kiln_client *client, const float (*outline)[2], size_t count, kiln_model *out,
                       kiln_error *err);
/* A box about the origin, with rounded edges. */
kiln_status demo_block(kiln_client *client, const float size[3], float rounding, kiln_model *out,
                       kiln_error *err);
