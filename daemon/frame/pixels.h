/* pixels.h: memory for returned images. The back end fills it, and either the client shares it or libzmq
 * sends it without a copy. It is recycled, because a fresh block costs more in page faults than the picture
 * costs to copy.
 *
 * Threads: any. The pool must outlive its blocks. */
#pragma once

#include "shared_blocks.h"

#include <pthread.h>
#include <stddef.h>

enum { KILN_SPARE_PIXELS = 8 };

typedef struct kiln_pixel_pool kiln_pixel_pool;

typedef struct {
    kiln_pixel_pool *pool;
    size_t size;
    _Atomic unsigned holders;
    char *bytes;
    kiln_shared_block *block; /* that they are in, or NULL if they follow */
    _Alignas(16) char own[];
} kiln_pixels;
typedef KILN_ARRAY(kiln_pixels *) kiln_pixels_array;

struct kiln_pixel_pool {
    pthread_mutex_t lock;
    kiln_pixels *spare[KILN_SPARE_PIXELS];
    size_t next_evicted;
};

#define KILN_PIXEL_POOL_INIT                                                                                 \
    {                                                                                                        \
        .lock = PTHREAD_MUTEX_INITIALIZER                                                                    \
    }

/* NULL if memory runs out. */
kiln_pixels *kiln_pixels_acquire(kiln_pixel_pool *pool, size_t size);
/* The same, but in one of `blocks` if it can be. That may be NULL. */
kiln_pixels *kiln_pixels_acquire_in(kiln_shared_blocks *blocks, kiln_pixel_pool *pool, size_t size);
/* For one more holder to release. Nobody may write to them after this. */
kiln_pixels *kiln_pixels_share(kiln_pixels *pixels);
void kiln_pixels_release(kiln_pixels *pixels);
/* Frees the spare blocks. */
void kiln_pixel_pool_trim(kiln_pixel_pool *pool);
