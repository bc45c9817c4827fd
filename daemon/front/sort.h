/* sort.h: the order of drawing. */
#pragma once

#include "buffer.h"

typedef struct {
    uint64_t key;
    uint32_t item;
    uint32_t rider; /* whatever would be slow to look up by the item afterwards */
} kiln_sorted;
typedef KILN_ARRAY(kiln_sorted) kiln_sorted_array;

/* Stable, so that ties stay in the order of submission. `spare` has room for as many again. Returns
 * whichever of the two holds the result. */
kiln_sorted *kiln_sort(kiln_sorted *entries, kiln_sorted *spare, size_t count);
