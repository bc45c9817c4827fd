/* shared_blocks.h: the memory that one session shares with its client. The client can write to it at any
 * time, but cannot shrink it. So nothing that is read from it may be trusted, or read twice.
 *
 * Threads: any. A block outlives its set for as long as someone holds it. */
#pragma once

#include "array.h"
#include "sharing.h"

#include <pthread.h>

typedef struct kiln_shared_block {
    void *memory; /* an image's starts with a kiln_block_header */
    size_t size;
    uint64_t number;
    int fd; /* -1 once the client has it */
    _Atomic unsigned holders;
    bool was_used; /* since the last trim */
} kiln_shared_block;

/* Those for images. */
typedef struct kiln_shared_blocks {
    pthread_mutex_t lock;
    KILN_ARRAY(kiln_shared_block *) all;
    _Atomic size_t bytes;
    size_t most_bytes;
    uint64_t last_number;
} kiln_shared_blocks;

/* It takes memory only where it is written. NULL if it cannot be made. */
kiln_shared_block *kiln_shared_block_create(size_t size);
void kiln_shared_block_release(kiln_shared_block *block);

/* One that neither side is using, with room for the pixels. NULL if they had better go through the socket. */
kiln_shared_block *kiln_shared_blocks_acquire(kiln_shared_blocks *blocks, size_t pixel_bytes);
/* Retires those that have not been used since it was last called. */
void kiln_shared_blocks_trim(kiln_shared_blocks *blocks);
/* What the client still holds stays valid for it. */
void kiln_shared_blocks_finish(kiln_shared_blocks *blocks);
