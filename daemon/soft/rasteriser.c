#include "rasteriser.h"

#include <stdlib.h>

enum { MOST_THREADS = 8 };

kiln_rasteriser *kiln_rasteriser_create(uint32_t threads)
{
    kiln_rasteriser *r = calloc(1, sizeof *r);
    if (r && threads > 1)
        kiln_thread_pool_init(&r->pool, "kilnd-raster", KILN_MIN(threads, MOST_THREADS) - 1);
    return r;
}

void kiln_rasteriser_destroy(kiln_rasteriser *r)
{
    if (!r)
        return;
    kiln_thread_pool_finish(&r->pool);
    kiln_buffer_finish(&r->blocks);
    kiln_array_finish(&r->chains);
    kiln_array_finish(&r->counts);
    kiln_array_finish(&r->starts);
    kiln_array_finish(&r->visible);
    kiln_array_finish(&r->runs);
    kiln_clipped_finish(&r->clipped);
    free(r);
}

bool kiln_rasteriser_fit(kiln_rasteriser *r, uint32_t width, uint32_t height, uint32_t samples)
{
    const uint32_t columns = (width + KILN_BLOCK_WIDTH - 1) / KILN_BLOCK_WIDTH,
                   rows = (height + KILN_BLOCK_HEIGHT - 1) / KILN_BLOCK_HEIGHT;
    kiln_buffer_clear(&r->blocks);
    char *bytes = kiln_buffer_grow(&r->blocks, ((size_t)columns * rows * samples + 1) * sizeof(kiln_block));
    if (!bytes)
        return false;
    /* A block is a cache line. */
    r->raster = (kiln_raster){ (kiln_block *)(bytes + -(uintptr_t)bytes % sizeof(kiln_block)), width, height,
                               samples, .columns = columns };
    return true;
}

static uint32_t band_top(kiln_rect rect, uint32_t band, uint32_t bands)
{
    return rect.y0 + (rect.y1 - rect.y0) / KILN_BLOCK_HEIGHT * band / bands * KILN_BLOCK_HEIGHT;
}

kiln_raster kiln_rasteriser_begin_band(const kiln_rasteriser *r, kiln_rect rect, uint32_t band)
{
    kiln_raster raster = r->raster;
    raster.top = band_top(rect, band, r->bands);
    raster.height = KILN_MIN(raster.height, band_top(rect, band + 1, r->bands));
    for (uint32_t y = raster.top; y < raster.height; y += KILN_BLOCK_HEIGHT)
        memset(kiln_raster_block(&raster, rect.x0, y), 0,
               (size_t)(rect.x1 - rect.x0) / KILN_BLOCK_WIDTH * raster.samples * sizeof(kiln_block));
    return raster;
}
