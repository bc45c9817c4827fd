/* chain.h: the pixels at which a triangle shows, as a chain of links.
 *
 * A link is a pixel and some of its samples. The raster holds the next link, in the place of the first of
 * those samples' triangle, and 0 ends the chain. */
#pragma once

#include "raster.h"

enum { KILN_LINKS_SHIFT = 8 }; /* links are counted for each 1 << this many triangles */

static inline uint32_t kiln_link(uint32_t x, uint32_t y, uint32_t samples)
{
    return samples << 26 | y << 13 | x;
}

static inline uint32_t kiln_link_x(uint32_t link)
{
    return link & 0x1fff;
}

static inline uint32_t kiln_link_y(uint32_t link)
{
    return link >> 13 & 0x1fff;
}

static inline uint32_t kiln_link_samples(uint32_t link)
{
    return link >> 26;
}

/* Gives each triangle's first link in `chains`, and adds to `counts`. Both start as 0. */
void kiln_chain_pixels(const kiln_raster *raster, kiln_rect rect, uint32_t *chains, uint32_t *counts);
