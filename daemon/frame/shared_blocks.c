#include "shared_blocks.h"
#include "buffer.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    LEAST_PIXEL_BYTES = 8 << 10, /* less crosses the socket in the same write as its reply */
    MOST_BLOCKS = 256
};

kiln_shared_block *kiln_shared_block_create(size_t size)
{
    struct rlimit file_size; /* exceeding which would raise a signal */
    if (getrlimit(RLIMIT_FSIZE, &file_size) != 0 || size > file_size.rlim_cur)
        return NULL;
    kiln_shared_block *block = malloc(sizeof *block);
    const int fd = memfd_create("kiln", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    void *memory = block && ftruncate(fd, (off_t)size) == 0 &&
                           fcntl(fd, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) == 0
                       ? mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0)
                       : MAP_FAILED;
    if (memory != MAP_FAILED) {
        *block = (kiln_shared_block){ memory, size, .fd = fd, .holders = 1 };
        return block;
    }
    if (fd >= 0)
        close(fd);
    free(block);
    return NULL;
}

static void destroy(kiln_shared_block *block)
{
    munmap(block->memory, block->size);
    if (block->fd >= 0)
        close(block->fd);
    free(block);
}

void kiln_shared_block_release(kiln_shared_block *block)
{
    if (block && !--block->holders)
        destroy(block);
}

static bool is_idle(const kiln_shared_block *block)
{
    return block->holders == 1 && ((const kiln_block_header *)block->memory)->state != KILN_BLOCK_HELD;
}

/* Emptying a block frees its memory though the client has it mapped, and leaves it reading as retired. */
static void retire_idle(kiln_shared_blocks *blocks, bool even_if_used)
{
    size_t kept = 0;
    kiln_array_for_each(kiln_shared_block *, each, &blocks->all) {
        kiln_shared_block *block = *each;
        if (is_idle(block) && (even_if_used || !block->was_used)) {
            madvise(block->memory, block->size, MADV_REMOVE);
            blocks->bytes -= block->size;
            kiln_shared_block_release(block);
        } else {
            blocks->all.items[kept++] = block;
        }
    }
    blocks->all.count = kept;
}

static bool has_room(const kiln_shared_blocks *blocks, size_t size)
{
    return blocks->all.count < MOST_BLOCKS && blocks->bytes + size <= blocks->most_bytes;
}

static kiln_shared_block *add(kiln_shared_blocks *blocks, size_t size)
{
    if (!has_room(blocks, size))
        retire_idle(blocks, true);
    kiln_shared_block *block = has_room(blocks, size) ? kiln_shared_block_create(size) : NULL;
    if (!block)
        return NULL;
    /* Running out of memory is an error here, and would be a signal later. */
    if (fallocate(block->fd, 0, 0, (off_t)size) != 0 || !kiln_array_append(&blocks->all, &block, 1)) {
        destroy(block);
        return NULL;
    }
    kiln_populate(block->memory, size);
    block->number = ++blocks->last_number;
    blocks->bytes += size;
    return block;
}

kiln_shared_block *kiln_shared_blocks_acquire(kiln_shared_blocks *blocks, size_t pixel_bytes)
{
    const size_t size = sizeof(kiln_block_header) + pixel_bytes;
    if (pixel_bytes < LEAST_PIXEL_BYTES || size > blocks->most_bytes)
        return NULL;
    kiln_shared_block *found = NULL;
    pthread_mutex_lock(&blocks->lock);
    for (size_t i = 0; !found && i < blocks->all.count; i++) {
        kiln_shared_block *block = blocks->all.items[i];
        found = block->size >= size && block->size / 2 < size && is_idle(block) ? block : NULL;
    }
    if (found || (found = add(blocks, size))) {
        found->holders++;
        found->was_used = true;
    }
    pthread_mutex_unlock(&blocks->lock);
    return found;
}

void kiln_shared_blocks_trim(kiln_shared_blocks *blocks)
{
    if (pthread_mutex_trylock(&blocks->lock) != 0) /* the main loop does not wait for a block to be made */
        return;
    retire_idle(blocks, false);
    kiln_array_for_each(kiln_shared_block *, block, &blocks->all)
        (*block)->was_used = false;
    pthread_mutex_unlock(&blocks->lock);
}

void kiln_shared_blocks_finish(kiln_shared_blocks *blocks)
{
    retire_idle(blocks, true);
    kiln_array_for_each(kiln_shared_block *, block, &blocks->all)
        kiln_shared_block_release(*block);
    kiln_array_finish(&blocks->all);
}
