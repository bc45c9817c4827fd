#include "image_block.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

static LIST_HEAD(, kiln_image_block) lent_blocks;
static pthread_mutex_t lent_lock = PTHREAD_MUTEX_INITIALIZER;

/* ---- A forked process gets copies, or its images would change once its parent had done with them. ---- */

static void before_fork(void)
{
    kiln_image_block *block;
    pthread_mutex_lock(&lent_lock);
    LIST_FOREACH(block, &lent_blocks, lent) {
        block->copy = mmap(NULL, block->size, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
        if (block->copy != MAP_FAILED)
            memcpy(block->copy, block->header, block->size);
    }
}

static void in_parent(void)
{
    kiln_image_block *block;
    LIST_FOREACH(block, &lent_blocks, lent) {
        if (block->copy != MAP_FAILED)
            munmap(block->copy, block->size);
    }
    pthread_mutex_unlock(&lent_lock);
}

/* With no memory for a copy, it is better to have zeros than to give back the parent's image. */
static void in_child(void)
{
    kiln_image_block *block;
    LIST_FOREACH(block, &lent_blocks, lent) {
        if (block->copy != MAP_FAILED)
            mremap(block->copy, block->size, block->size, MREMAP_MAYMOVE | MREMAP_FIXED, block->header);
        else
            (void)mmap(block->header, block->size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED, -1, 0);
    }
    pthread_mutex_unlock(&lent_lock);
}

__attribute__((constructor)) static void prepare_for_forks(void)
{
    pthread_atfork(before_fork, in_parent, in_child);
}

/* ---- Blocks ---- */

kiln_image_block *kiln_image_block_create(void *memory, size_t size, uint64_t number)
{
    kiln_image_block *block = malloc(sizeof *block);
    if (block)
        *block = (kiln_image_block){ memory, size, number, .holders = 1 };
    else
        munmap(memory, size);
    return block;
}

void kiln_image_block_release(kiln_image_block *block)
{
    if (--block->holders)
        return;
    munmap(block->header, block->size);
    free(block);
}

void kiln_image_block_borrow(kiln_image_block *block)
{
    block->holders++;
    pthread_mutex_lock(&lent_lock);
    LIST_INSERT_HEAD(&lent_blocks, block, lent);
    pthread_mutex_unlock(&lent_lock);
}

void kiln_image_block_give_back(void *pixels, void *borrowed)
{
    (void)pixels;
    kiln_image_block *block = borrowed;
    pthread_mutex_lock(&lent_lock);
    LIST_REMOVE(block, lent);
    pthread_mutex_unlock(&lent_lock);
    block->header->state = KILN_BLOCK_FREE;
    kiln_image_block_release(block);
}
