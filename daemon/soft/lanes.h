/* lanes.h: eight numbers at a time, for the files that are compiled once for any CPU and once for AVX2. */
#pragma once

#include <stdint.h>

typedef float f8 __attribute__((vector_size(32), aligned(4), may_alias));
typedef int32_t i8 __attribute__((vector_size(32)));

#define INLINE static inline __attribute__((always_inline))
#define SPLAT(value) ((f8){ 0 } + (value))
#define FLOATS8(whole) __builtin_convertvector(whole, f8)
#define pick8(mask, yes, no) ((i8)select8(mask, (f8)(yes), (f8)(no)))

#ifdef __AVX2__
#include <immintrin.h>
#define FOR_THIS_CPU(name) name##_avx2
#define select8(mask, yes, no) _mm256_blendv_ps(no, yes, (f8)(mask))
#define min8 _mm256_min_ps
#define max8 _mm256_max_ps
#define lesser8(a, b) ((i8)_mm256_min_epi32((__m256i)(a), (__m256i)(b)))
#define greater8(a, b) ((i8)_mm256_max_epi32((__m256i)(a), (__m256i)(b)))
#define floor8 _mm256_floor_ps
#define bits8(mask) ((uint32_t)_mm256_movemask_ps((f8)(mask)))
#else
#define FOR_THIS_CPU(name) name##_plain

INLINE f8 select8(i8 mask, f8 yes, f8 no)
{
    return (f8)((mask & (i8)yes) | (~mask & (i8)no));
}

INLINE f8 min8(f8 a, f8 b)
{
    return select8(a < b, a, b);
}

INLINE f8 max8(f8 a, f8 b)
{
    return select8(a > b, a, b);
}

INLINE i8 lesser8(i8 a, i8 b)
{
    return pick8(a < b, a, b);
}

INLINE i8 greater8(i8 a, i8 b)
{
    return pick8(a > b, a, b);
}

/* For numbers that an int can hold. */
INLINE f8 floor8(f8 v)
{
    const f8 cut = FLOATS8(__builtin_convertvector(v, i8));
    return cut + FLOATS8(cut > v);
}

INLINE uint32_t bits8(i8 mask)
{
    uint32_t bits = 0;
    for (int i = 0; i < 8; i++)
        bits |= mask[i] & 1U << i;
    return bits;
}
#endif
