#include "sort.h"

/* A radix sort, a byte at a time from the lowest, passing over the bytes in which no keys differ. */
kiln_sorted *kiln_sort(kiln_sorted *entries, kiln_sorted *spare, size_t count)
{
    uint64_t differing = 0;
    for (size_t i = 1; i < count; i++)
        differing |= entries[i].key ^ entries[0].key;

    for (unsigned shift = 0; shift < 64; shift += 8) {
        if (!(differing >> shift & 0xff))
            continue;
        size_t starts[257] = { 0 };
        for (size_t i = 0; i < count; i++)
            starts[(entries[i].key >> shift & 0xff) + 1]++;
        for (size_t digit = 1; digit < 256; digit++)
            starts[digit] += starts[digit - 1];
        for (size_t i = 0; i < count; i++)
            spare[starts[entries[i].key >> shift & 0xff]++] = entries[i];
        kiln_sorted *sorted = spare;
        spare = entries;
        entries = sorted;
    }
    return entries;
}
