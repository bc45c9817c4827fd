#include "huffman.h"

#include "buffer.h"

/* The symbols that code a table's lengths: 0 to 16 are lengths, and these are runs. */
enum { FEW_ZEROS = 17, MANY_ZEROS, FEW_REPEATS, MANY_REPEATS, LENGTH_SYMBOLS };

static void build(const uint8_t *lengths, size_t count, kiln_huffman *table)
{
    memset(table->counts, 0, sizeof table->counts);
    size_t used = 0;
    for (size_t length = 1; length <= KILN_HUFFMAN_MAX_BITS; length++)
        for (size_t symbol = 0; symbol < count; symbol++)
            if (lengths[symbol] == length) {
                table->symbols[used++] = symbol;
                table->counts[length]++;
            }
}

static void read_length_code(kiln_bits *from, kiln_huffman *table)
{
    static const uint8_t order[] = {
        17, 18, 19, 20, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15, 16
    };
    uint8_t lengths[LENGTH_SYMBOLS] = { 0 };
    const size_t count = kiln_bits_take(from, 5);
    if (count > LENGTH_SYMBOLS)
        kiln_bits_spoil(from);
    for (size_t i = 0; i < KILN_MIN(count, LENGTH_SYMBOLS); i++)
        lengths[order[i]] = kiln_bits_take(from, 3);
    build(lengths, LENGTH_SYMBOLS, table);
}

static size_t take_run(kiln_bits *from, uint32_t symbol)
{
    switch (symbol) {
    case FEW_ZEROS: return 3 + kiln_bits_take(from, 3);
    case MANY_ZEROS: return 11 + kiln_bits_take(from, 7);
    case FEW_REPEATS: return 3 + kiln_bits_take(from, 2);
    case MANY_REPEATS: return 7 + kiln_bits_take(from, 7);
    default: return 1;
    }
}

void kiln_huffman_read(kiln_bits *from, kiln_huffman *table)
{
    const size_t count = kiln_bits_take(from, 14);
    read_length_code(from, table);
    uint8_t lengths[KILN_HUFFMAN_MAX_SYMBOLS], length = 0;
    size_t known = 0;
    while (known < count && !kiln_bits_overran(from)) {
        const uint32_t symbol = kiln_huffman_take(from, table);
        const size_t run = take_run(from, symbol);
        if (symbol < FEW_REPEATS)
            length = symbol < FEW_ZEROS ? symbol : 0;
        if (run > count - known) {
            kiln_bits_spoil(from);
            break;
        }
        memset(lengths + known, length, run);
        known += run;
    }
    build(lengths, known, table);
}

/* The codes of each length are consecutive, and follow those of the last with a bit added. */
uint32_t kiln_huffman_take(kiln_bits *from, const kiln_huffman *table)
{
    uint32_t ahead = kiln_bits_peek(from, KILN_HUFFMAN_MAX_BITS), rank = 0, shorter = 0;
    for (size_t length = 1; length <= KILN_HUFFMAN_MAX_BITS; length++, ahead >>= 1) {
        rank = rank << 1 | (ahead & 1);
        if (rank < table->counts[length]) {
            from->at += length;
            return table->symbols[shorter + rank];
        }
        rank -= table->counts[length];
        shorter += table->counts[length];
    }
    kiln_bits_spoil(from);
    return 0;
}
