/* keys.h: the order of 64-bit keys, for qsort. */
#pragma once

#include <stdint.h>

static inline int kiln_compare_keys(const void *a, const void *b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}
