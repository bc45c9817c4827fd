#include "sort.h"
#include "fiber.h"

#include <string.h>

enum { NARROW_BITS = 8, WIDE_BITS = 11 };

/* A radix sort from the lowest bit. Each digit starts at a bit in which some keys differ. */
kiln_sorted *kiln_sort(kiln_sorted *entries, kiln_sorted *spare, size_t count)
{
    const uint64_t mask = (1U << (count >> WIDE_BITS ? WIDE_BITS : NARROW_BITS)) - 1;
    uint64_t differing = 0;
    for (size_t i = 1; i < count; i++)
        differing |= entries[i].key ^ entries[0].key;

    while (differing) {
        const int shift = __builtin_ctzll(differing);
        differing &= ~(mask << shift);
        uint32_t starts[(1 << WIDE_BITS) + 1];
        memset(starts, 0, (mask + 2) * sizeof *starts);
        for (size_t i = 0; i < count; i++)
            starts[(entries[i].key >> shift & mask) + 1]++;
        for (size_t digit = 1; digit <= mask; digit++)
            starts[digit] += starts[digit - 1];
        for (size_t i = 0; i < count; i++)
            spare[starts[entries[i].key >> shift & mask]++] = entries[i];
        if (count >> 16)
            kiln_fiber_share();
        kiln_sorted *sorted = spare;
        spare = entries;
        entries = sorted;
    }
    return entries;
}
