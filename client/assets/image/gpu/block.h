/* block.h: the 4x4 blocks of compressed textures, by the Khronos Data Format Specification 1.4. */
#pragma once

#include "buffer.h"

#include <kiln/types.h>
#include <string.h>

enum { KILN_BLOCK_SIDE = 4, KILN_BLOCK_TEXELS = 16 };

typedef struct {
    uint8_t texels[KILN_BLOCK_TEXELS][4]; /* RGBA, row by row */
} kiln_block;

/* Each takes 16 bytes, and gives texels for any value of them. */
void kiln_bc7_decode(const uint8_t *bytes, kiln_block *out);
void kiln_uastc_decode(const uint8_t *bytes, kiln_block *out);

/* Along a side of so many pixels. */
static inline size_t kiln_block_count(size_t pixels)
{
    return (pixels + KILN_BLOCK_SIDE - 1) / KILN_BLOCK_SIDE;
}

/* Copies what of the block falls within an RGBA image of bytes. Its place is counted in blocks. */
static inline void kiln_block_store(const kiln_block *block, size_t column, size_t row, kiln_image *image)
{
    uint8_t(*pixels)[4] = image->pixels;
    const size_t left = column * KILN_BLOCK_SIDE, top = row * KILN_BLOCK_SIDE;
    for (size_t y = 0; y < KILN_BLOCK_SIDE && top + y < image->height; y++)
        memcpy(pixels + (top + y) * image->width + left, block->texels + y * KILN_BLOCK_SIDE,
               KILN_MIN(image->width - left, KILN_BLOCK_SIDE) * sizeof *pixels);
}
