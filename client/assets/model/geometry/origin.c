#include "origin.h"

#include "vectors.h"

#include <stdlib.h>

enum { SAMPLES = 256 };

typedef struct {
    float middle, spread;
} extent;

static int compare_floats(const void *a, const void *b)
{
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

/* By rank, since a scan often has a few stray points at zero. */
static extent measure(const float *positions, size_t count, int axis)
{
    float samples[SAMPLES];
    size_t taken = 0;
    for (size_t i = 0, wanted = KILN_MIN(count, SAMPLES); i < wanted; i++) {
        const float value = positions[3 * (i * count / wanted) + axis];
        if (isfinite(value))
            samples[taken++] = value;
    }
    if (!taken)
        return (extent){ 0 };
    qsort(samples, taken, sizeof *samples, compare_floats);
    return (extent){ samples[taken / 2], samples[taken - 1 - taken / 4] - samples[taken / 4] };
}

/* Rounding shows once it is a centimetre, or a ten-thousandth of the model. */
static bool is_far(float distance, float size)
{
    return distance > 1e5F ? distance > 4 * size : size > 0 && distance > 1000 * size;
}

vec3s kiln_origin_take_out(float *positions, const float *remainders, size_t count)
{
    vec3s origin, spread;
    for (int axis = 0; axis < 3; axis++) {
        const extent along = measure(positions, count, axis);
        origin.raw[axis] = along.middle;
        spread.raw[axis] = along.spread;
    }
    if (!is_far(glms_vec3_max(glms_vec3_abs(origin)), glms_vec3_max(spread)))
        return glms_vec3_zero();
    for (size_t i = 0; i < 3 * count; i++)
        positions[i] = (float)((double)positions[i] - origin.raw[i % 3] + (remainders ? remainders[i] : 0));
    return origin;
}
