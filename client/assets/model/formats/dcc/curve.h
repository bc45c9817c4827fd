/* curve.h: one number over time, as animation tools key it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* How a curve gets from one key to the next. A hold keeps this key's value, and a jump has the next one's. */
typedef enum { KILN_SEGMENT_LINEAR, KILN_SEGMENT_HOLD, KILN_SEGMENT_JUMP, KILN_SEGMENT_BEZIER } kiln_segment;

/* A Bezier control point, as an offset from its key. */
typedef struct {
    float time_s, value;
} kiln_curve_handle;

typedef struct {
    double time_s;
    float value;
    kiln_segment segment;
    kiln_curve_handle in, out;
} kiln_curve_key;

typedef enum {
    KILN_EXTEND_HOLD,
    KILN_EXTEND_SLOPE,
    KILN_EXTEND_REPEAT,
    KILN_EXTEND_MIRROR,
    KILN_EXTEND_ACCUMULATE /* each repeat starts where the last ended */
} kiln_extend;

typedef struct {
    kiln_extend how;
    double repeats; /* after so many it holds; may be infinite */
} kiln_extrapolation;

typedef struct {
    kiln_curve_key *keys;
    size_t count;
    kiln_extrapolation before, after;
} kiln_curve;

/* Drops the keys that step back in time or are not finite. Call it once the keys are filled in. */
void kiln_curve_drop_bad_keys(kiln_curve *curve);
/* A curve with no keys gives `rest`. */
double kiln_curve_at(const kiln_curve *curve, double time_s, double rest);
/* Whether any key differs from `value` by more than rounding. */
bool kiln_curve_leaves(const kiln_curve *curve, double value);
