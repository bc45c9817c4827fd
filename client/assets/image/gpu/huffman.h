/* huffman.h: the canonical Huffman codes of BasisLZ. A fault spoils the stream that is being read. */
#pragma once

#include "bits.h"

enum { KILN_HUFFMAN_MAX_BITS = 16, KILN_HUFFMAN_MAX_SYMBOLS = 1 << 14 };

typedef struct {
    uint16_t counts[KILN_HUFFMAN_MAX_BITS + 1]; /* of the codes of each length */
    uint16_t symbols[KILN_HUFFMAN_MAX_SYMBOLS]; /* in the order of their codes */
} kiln_huffman;

void kiln_huffman_read(kiln_bits *from, kiln_huffman *table);
uint32_t kiln_huffman_take(kiln_bits *from, const kiln_huffman *table);
