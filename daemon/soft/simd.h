/* simd.h: choosing between the two builds of a function that uses lanes.h. */
#pragma once

#ifdef __x86_64__
#define KILN_HAS_AVX2 __builtin_cpu_supports("avx2")
#define KILN_BEST_OF(name) (KILN_HAS_AVX2 ? name##_avx2 : name##_plain)
#else
#define KILN_HAS_AVX2 0
#define KILN_BEST_OF(name) name##_plain
#endif
