/* vectors.h: small sums on runs of floats, and the way from those to cglm's values. */
#pragma once

#include "srgb.h"

#include <cglm/struct.h>
#include <math.h>
#include <string.h>

static inline vec3s kiln_vec3_narrow(const double values[3])
{
    return (vec3s){ { (float)values[0], (float)values[1], (float)values[2] } };
}

static inline vec3s kiln_vec3_load(const float *values, size_t index)
{
    return (vec3s){ { values[3 * index], values[3 * index + 1], values[3 * index + 2] } };
}

static inline void kiln_vec3_store(float *values, size_t index, vec3s value)
{
    memcpy(values + 3 * index, value.raw, sizeof value.raw);
}

/* There is at least one. */
static inline void kiln_vec3_bounds(const float *values, size_t count, vec3s *min, vec3s *max)
{
    *min = *max = kiln_vec3_load(values, 0);
    for (size_t i = 1; i < count; i++) {
        *min = glms_vec3_minv(*min, kiln_vec3_load(values, i));
        *max = glms_vec3_maxv(*max, kiln_vec3_load(values, i));
    }
}

static inline mat4s kiln_matrix_make_affine(mat4s matrix)
{
    matrix.m03 = matrix.m13 = matrix.m23 = 0;
    matrix.m33 = 1;
    return matrix;
}

static inline mat4s kiln_matrix_load(const float *values, size_t index)
{
    mat4s matrix;
    memcpy(&matrix, values + 16 * index, sizeof matrix);
    return matrix;
}

static inline const float *kiln_matrix_floats(const mat4s *matrix)
{
    return (const float *)matrix;
}

/* How many values come before the first that is infinite or not a number. */
static inline size_t kiln_count_finite(const float *values, size_t count)
{
    size_t i = 0;
    while (i < count && isfinite(values[i]))
        i++;
    return i;
}

static inline bool kiln_all_zero(const float *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (values[i] != 0)
            return false;
    return true;
}

static inline float kiln_srgb_decode_clamped(float encoded)
{
    return kiln_srgb_decode(fminf(fmaxf(encoded, 0), 1));
}
