/* image_block.h: a block of shared memory in which the daemon lends us one image at a time.
 *
 * Threads: any, since a result may be destroyed anywhere, and after its client. */
#pragma once

#include "sharing.h"

#include <sys/queue.h>

typedef struct kiln_image_block {
    kiln_block_header *header;
    size_t size;
    uint64_t number;
    _Atomic unsigned holders; /* its link, and its image */
    LIST_ENTRY(kiln_image_block) lent;
    void *copy; /* during a fork */
} kiln_image_block;

/* Takes the mapping. NULL if memory runs out. */
kiln_image_block *kiln_image_block_create(void *memory, size_t size, uint64_t number);
void kiln_image_block_release(kiln_image_block *block);

/* Holds it, and keeps the daemon from reusing it, until the second is called. That is a zmq_free_fn. */
void kiln_image_block_borrow(kiln_image_block *block);
void kiln_image_block_give_back(void *pixels, void *borrowed);
