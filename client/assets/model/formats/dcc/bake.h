/* bake.h: turns whatever a file's curves do to a node or a morph into linear keys. There is a key wherever a
 * curve has one, and as many between as it takes to follow the motion. */
#pragma once

#include "curve.h"
#include "transform.h"

typedef struct {
    kiln_builder *builder;
    uint32_t clip;
    double start_s, stop_s; /* the part of the file's time that the clip plays */
    bool keys_suffice;      /* for the next node: add no keys between the curves' own */
    uint64_t work;          /* numbers sampled so far, which count against the builder's limit */
    KILN_ARRAY(double) knots;
    kiln_float_array times, values;
} kiln_baker;

void kiln_baker_begin_clip(kiln_baker *baker, const char *name, double start_s, double stop_s);
/* Says that the next node or weights to be added depend on the curve. */
void kiln_baker_follow(kiln_baker *baker, const kiln_curve *curve);

typedef kiln_placement kiln_node_sampler(const void *context, double time_s);
typedef void kiln_number_sampler(const void *context, double time_s, float *out);

/* These add nothing unless a curve with keys has been followed. */
void kiln_baker_add_node(kiln_baker *baker, uint32_t node, kiln_node_sampler *sample, const void *context);
/* `channel` has its property, its target and any morph_count and interpolation. */
void kiln_baker_add_channel(kiln_baker *baker, kiln_channel channel, kiln_number_sampler *sample,
                            const void *context);
void kiln_baker_finish(kiln_baker *baker);
