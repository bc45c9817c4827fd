/* basis_lz.h: ETC1S under BasisLZ, by the appendices of the KTX 2.0 specification. Each 4x4 block is an entry
 * of each of two codebooks: its colours ("endpoint"), and which texel takes which ("selector"). */
#pragma once

#include "huffman.h"

#include <kiln/types.h>

enum { KILN_BASIS_MAX_ENTRIES = 1 << 16 };

typedef struct {
    uint32_t endpoint_count, selector_count, history_size;
    uint8_t endpoints[KILN_BASIS_MAX_ENTRIES][4][4]; /* four colours, darkest first */
    uint32_t selectors[KILN_BASIS_MAX_ENTRIES];      /* two bits for each texel */
    kiln_huffman predictions, endpoint_deltas, selector_symbols, selector_runs; /* the slices' codes */
} kiln_basis_codebooks;

typedef struct {
    const uint8_t *bytes;
    size_t size;
} kiln_basis_bytes;

/* Fills an RGBA image of bytes with the file's first picture, which is in the largest level. */
kiln_status kiln_basis_decode(kiln_basis_bytes global, kiln_basis_bytes level, kiln_image *image,
                              kiln_error *err);

/* A slice holds the image's colours, or else its alpha as grey. */
kiln_status kiln_basis_decode_slice(const kiln_basis_codebooks *books, kiln_bits from, bool is_alpha,
                                    kiln_image *image, kiln_error *err);
