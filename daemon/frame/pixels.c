#include "pixels.h"

#include <stdlib.h>

enum { LARGEST_KEPT_BYTES = 128 << 20 };

kiln_pixels *kiln_pixels_acquire(kiln_pixel_pool *pool, size_t size)
{
    kiln_pixels *pixels = NULL;
    pthread_mutex_lock(&pool->lock);
    for (size_t i = 0; !pixels && i < KILN_SPARE_PIXELS; i++)
        if (pool->spare[i] && pool->spare[i]->size == size) {
            pixels = pool->spare[i];
            pool->spare[i] = NULL;
        }
    pthread_mutex_unlock(&pool->lock);
    if (pixels || (pixels = malloc(sizeof *pixels + size)))
        *pixels = (kiln_pixels){ pool, size, 1, pixels->own, NULL };
    return pixels;
}

kiln_pixels *kiln_pixels_acquire_in(kiln_shared_blocks *blocks, kiln_pixel_pool *pool, size_t size)
{
    kiln_shared_block *block = blocks ? kiln_shared_blocks_acquire(blocks, size) : NULL;
    if (!block)
        return kiln_pixels_acquire(pool, size);
    kiln_pixels *pixels = malloc(sizeof *pixels);
    if (pixels)
        *pixels = (kiln_pixels){ pool, size, 1, ((kiln_block_header *)block->memory)->pixels, block };
    else
        kiln_shared_block_release(block);
    return pixels;
}

kiln_pixels *kiln_pixels_share(kiln_pixels *pixels)
{
    pixels->holders++;
    return pixels;
}

void kiln_pixels_release(kiln_pixels *pixels)
{
    kiln_pixel_pool *pool = pixels->pool;
    if (--pixels->holders)
        return;
    kiln_shared_block_release(pixels->block);
    if (!pixels->block && pixels->size <= LARGEST_KEPT_BYTES) {
        pthread_mutex_lock(&pool->lock);
        size_t slot = 0;
        while (slot < KILN_SPARE_PIXELS && pool->spare[slot])
            slot++;
        if (slot == KILN_SPARE_PIXELS)
            slot = pool->next_evicted++ % KILN_SPARE_PIXELS;
        kiln_pixels *evicted = pool->spare[slot];
        pool->spare[slot] = pixels;
        pixels = evicted;
        pthread_mutex_unlock(&pool->lock);
    }
    free(pixels);
}

void kiln_pixel_pool_trim(kiln_pixel_pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    for (size_t i = 0; i < KILN_SPARE_PIXELS; i++) {
        free(pool->spare[i]);
        pool->spare[i] = NULL;
    }
    pthread_mutex_unlock(&pool->lock);
}
