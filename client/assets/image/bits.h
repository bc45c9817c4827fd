/* bits.h: reads fields of bits, from the lowest bit of the first byte upwards. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    const uint8_t *bytes;
    size_t size;
    size_t at; /* in bits */
} kiln_bits;

/* Up to 32 bits. Those past the end are zeros. */
static inline uint32_t kiln_bits_peek(const kiln_bits *from, uint32_t count)
{
    const size_t first = from->at / 8;
    uint64_t window = 0;
    if (first + sizeof window <= from->size)
        memcpy(&window, from->bytes + first, sizeof window);
    else
        for (size_t i = first; i < from->size; i++)
            window |= (uint64_t)from->bytes[i] << 8 * (i - first);
    return (uint32_t)(window >> from->at % 8 & ((UINT64_C(1) << count) - 1));
}

static inline uint32_t kiln_bits_take(kiln_bits *from, uint32_t count)
{
    const uint32_t value = kiln_bits_peek(from, count);
    from->at += count;
    return value;
}

/* Makes the stream overrun, for a reader that finds nonsense in it. */
static inline void kiln_bits_spoil(kiln_bits *from)
{
    from->at = 8 * from->size + 1;
}

static inline bool kiln_bits_overran(const kiln_bits *from)
{
    return from->at > 8 * from->size;
}

/* Widens a value by repeating its bits, so that all ones stay all ones. */
static inline uint32_t kiln_bits_replicate(uint32_t value, uint32_t bits, uint32_t to_bits)
{
    value <<= to_bits - bits;
    for (; bits < to_bits; bits *= 2)
        value |= value >> bits;
    return value;
}
