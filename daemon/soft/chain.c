#include "chain.h"
#include "vector.h"

static inline void chain_pixel(uint32_t *chains, uint32_t *counts, kiln_block *block, uint32_t x, uint32_t y,
                               uint32_t samples)
{
    const uint32_t lane = kiln_raster_lane(x, y);
    for (uint32_t left = (1U << samples) - 1; left;) {
        uint32_t *place = &block[__builtin_ctz(left)].triangle[lane], same = 0;
        const uint32_t triangle = *place;
        for (uint32_t s = 0; s < samples; s++)
            same |= (block[s].triangle[lane] == triangle) << s;
        *place = chains[triangle];
        chains[triangle] = kiln_link(x, y, same & left);
        counts[triangle >> KILN_LINKS_SHIFT]++;
        left &= ~same;
    }
}

static inline __attribute__((always_inline)) void
chain_pixels(const kiln_raster *raster, kiln_rect rect, uint32_t *chains, uint32_t *counts, uint32_t samples)
{
    for (int32_t y = rect.y1 - KILN_BLOCK_HEIGHT; y >= rect.y0; y -= KILN_BLOCK_HEIGHT)
        for (int32_t x = rect.x1 - KILN_BLOCK_WIDTH; x >= rect.x0; x -= KILN_BLOCK_WIDTH) {
            kiln_block *block = kiln_raster_block(raster, x, y);
            i4 any = { 0 };
            for (uint32_t s = 0; s < samples; s++)
                any |= (i4)load4(block[s].triangle) | (i4)load4(block[s].triangle + 4);
            if (all4(any == 0))
                continue;
#pragma GCC unroll 8
            for (uint32_t lane = 8; lane-- > 0;)
                chain_pixel(chains, counts, block, x + lane % KILN_BLOCK_WIDTH, y + lane / KILN_BLOCK_WIDTH,
                            samples);
        }
}

KILN_HOT void kiln_chain_pixels(const kiln_raster *raster, kiln_rect rect, uint32_t *chains, uint32_t *counts)
{
    if (raster->samples > 1)
        chain_pixels(raster, rect, chains, counts, 4);
    else
        chain_pixels(raster, rect, chains, counts, 1);
}
