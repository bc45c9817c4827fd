/* vector.h: three-dimensional maths on the compiler's four-lane vectors, so that it is SIMD and still reads
 * as arithmetic. The fourth lane of a point or a direction is 0. */
#pragma once

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

typedef float f4 __attribute__((vector_size(16)));
typedef int32_t i4 __attribute__((vector_size(16)));

/* GCC 11 has only its own form, which takes the indices as a vector. */
#if !__has_builtin(__builtin_shufflevector)
#define INDICES_FOR(v) __typeof__(((v) < 0)[0]) __attribute__((vector_size(sizeof(v))))
#define __builtin_shufflevector(a, b, ...) __builtin_shuffle(a, b, (INDICES_FOR(a)){ __VA_ARGS__ })
#endif

/* Columns: three axes and the origin. */
typedef struct {
    f4 x, y, z, origin;
} affine;

/* Empty if min > max. */
typedef struct {
    f4 min, max;
} box;

#define AFFINE_IDENTITY ((affine){ { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 }, { 0 } })
#define BOX_EMPTY ((box){ { FLT_MAX, FLT_MAX, FLT_MAX }, { -FLT_MAX, -FLT_MAX, -FLT_MAX } })
#define RADIANS_PER_DEGREE ((float)M_PI / 180)

/* Compiles a function once more for AVX2, with the same results. Sanitizers cannot run the code that picks.
 */
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_ADDRESS__) &&                          \
    !defined(__SANITIZE_THREAD__)
#define KILN_HOT __attribute__((target_clones("avx2", "default")))
#else
#define KILN_HOT
#endif

static inline f4 load3(const float *v)
{
    return (f4){ v[0], v[1], v[2] };
}

static inline void store3(float *out, f4 v)
{
    memcpy(out, &v, 3 * sizeof(float));
}

static inline f4 load4(const void *v)
{
    f4 loaded;
    memcpy(&loaded, v, sizeof loaded);
    return loaded;
}

static inline void store4(float *out, f4 v)
{
    memcpy(out, &v, sizeof v);
}

static inline f4 select4(i4 mask, f4 yes, f4 no)
{
    return (f4)((mask & (i4)yes) | (~mask & (i4)no));
}

static inline f4 min4(f4 a, f4 b)
{
#ifdef __SSE2__
    return _mm_min_ps(a, b);
#else
    return select4(a < b, a, b);
#endif
}

static inline f4 max4(f4 a, f4 b)
{
#ifdef __SSE2__
    return _mm_max_ps(a, b);
#else
    return select4(a > b, a, b);
#endif
}

static inline f4 abs4(f4 v)
{
    return (f4)((i4)v & INT32_MAX);
}

static inline bool all4(i4 mask)
{
#ifdef __SSE2__
    return _mm_movemask_ps((f4)mask) == 15;
#else
    return mask[0] & mask[1] & mask[2] & mask[3];
#endif
}

/* For the fields where all 0 picks a default. */
static inline f4 or_default(f4 v, f4 fallback)
{
    return all4(v == 0) ? fallback : v;
}

static inline float dot3(f4 a, f4 b)
{
    const f4 product = a * b;
    return product[0] + product[1] + product[2];
}

static inline float dot4(f4 a, f4 b)
{
    return dot3(a, b) + a[3] * b[3];
}

static inline f4 mix4(f4 a, f4 b, float t)
{
    return a + (b - a) * t;
}

static inline f4 cross3(f4 a, f4 b)
{
    const f4 turned =
        a * __builtin_shufflevector(b, b, 1, 2, 0, 3) - __builtin_shufflevector(a, a, 1, 2, 0, 3) * b;
    return __builtin_shufflevector(turned, turned, 1, 2, 0, 3);
}

static inline float length3(f4 v)
{
    return sqrtf(dot3(v, v));
}

static inline float largest3(f4 v)
{
    const float two = v[0] > v[1] ? v[0] : v[1];
    return two > v[2] ? two : v[2];
}

/* Of any finite length; 0 stays 0. */
static inline f4 normalize3(f4 v)
{
    const float largest = largest3(abs4(v));
    return largest > 0 ? v / largest / length3(v / largest) : v;
}

/* One with no usable length gives no rotation. */
static inline f4 unit_quaternion(f4 q)
{
    const float length = sqrtf(dot4(q, q));
    return length > 0 && length <= FLT_MAX ? q / length : (f4){ 0, 0, 0, 1 };
}

/* From 16 floats at any alignment, where all 0 means identity. */
static inline affine affine_load(const void *matrix)
{
    const char *bytes = matrix;
    const i4 xyz = { -1, -1, -1, 0 };
    const f4 last = load4(bytes + 48);
    if (last[3] == 0)
        return AFFINE_IDENTITY;
    return (affine){ (f4)((i4)load4(bytes) & xyz), (f4)((i4)load4(bytes + 16) & xyz),
                     (f4)((i4)load4(bytes + 32) & xyz), (f4)((i4)last & xyz) };
}

static inline void affine_store(float out[16], const affine *m)
{
    memcpy(out, m, sizeof *m);
    out[15] = 1;
}

static inline f4 affine_direction(const affine *m, f4 v)
{
    return m->x * v[0] + m->y * v[1] + m->z * v[2];
}

static inline f4 affine_point(const affine *m, f4 p)
{
    return affine_direction(m, p) + m->origin;
}

/* First b, then a. */
static inline affine affine_times(const affine *a, const affine *b)
{
    return (affine){ affine_direction(a, b->x), affine_direction(a, b->y), affine_direction(a, b->z),
                     affine_point(a, b->origin) };
}

/* What normals go through: the inverse transpose, times the determinant. */
static inline affine affine_cofactors(const affine *m)
{
    return (affine){ cross3(m->y, m->z), cross3(m->z, m->x), cross3(m->x, m->y), { 0 } };
}

static inline bool affine_mirrors(const affine *m)
{
    return dot3(cross3(m->x, m->y), m->z) < 0;
}

/* False if it is singular. */
static inline bool affine_invert(const affine *m, affine *out)
{
    const affine c = affine_cofactors(m);
    const float scale = 1 / dot3(c.z, m->z);
    *out = (affine){ (f4){ c.x[0], c.y[0], c.z[0] } * scale,
                     (f4){ c.x[1], c.y[1], c.z[1] } * scale,
                     (f4){ c.x[2], c.y[2], c.z[2] } * scale,
                     { 0 } };
    out->origin = -affine_direction(out, m->origin);
    return all4((out->x + out->y + out->z + out->origin) * 0 == 0);
}

/* The shortest turn that takes +Y to a direction of any length; for -Y, that about X. 0 gives no turn. */
static inline affine affine_upright(f4 up)
{
    const float level = hypotf(up[0], up[2]), length = hypotf(level, up[1]);
    if (level == 0 && up[1] >= 0)
        return AFFINE_IDENTITY;
    const f4 y = up / length, toward = level > 0 ? (f4){ up[0], 0, up[2] } / level : (f4){ 0, 0, 1 };
    const f4 change = toward * (y[1] - 1) - (f4){ 0, level / length, 0 };
    return (affine){ (f4){ 1, 0, 0 } + change * toward[0], y, (f4){ 0, 0, 1 } + change * toward[2], { 0 } };
}

static inline f4 box_centre(box b)
{
    return b.min * 0.5F + b.max * 0.5F;
}

static inline f4 box_half(box b)
{
    return b.max * 0.5F - b.min * 0.5F;
}

static inline bool box_is_empty(box b)
{
    return b.min[0] > b.max[0];
}

/* Where `more` has overflowed into NaN it adds nothing, so that it cannot lose what was joined before. */
static inline box box_join(box b, box more)
{
    return (box){ min4(more.min, b.min), max4(more.max, b.max) };
}

static inline bool box_touches(box a, box b)
{
    return all4((a.min <= b.max) & (b.min <= a.max));
}

/* 0 to 7. */
static inline f4 box_corner(box b, int corner)
{
    return select4((i4){ -(corner & 1), -(corner >> 1 & 1), -(corner >> 2), 0 }, b.max, b.min);
}

/* A box round the transformed box, which must not be empty. */
static inline box box_transform(const affine *m, box b)
{
    const affine sizes = { abs4(m->x), abs4(m->y), abs4(m->z), { 0 } };
    const f4 centre = affine_point(m, box_centre(b)), half = affine_direction(&sizes, box_half(b));
    return (box){ centre - half, centre + half };
}
