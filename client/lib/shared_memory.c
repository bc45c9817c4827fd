#include "shared_memory.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LEAST_PART_BYTES = 32 << 10, SPAN_ALIGNMENT = 64, BACKLOG = 8 };

void kiln_shared_memory_listen(kiln_shared_memory *shared)
{
    const char *wanted = getenv("KILN_SHARED_MEMORY");
    uint64_t random[2];
    if ((wanted && strcmp(wanted, "0") == 0) || getrandom(random, sizeof random, 0) != sizeof random ||
        (shared->socket = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0)) < 0)
        return;
    snprintf(shared->name, sizeof shared->name, "%016" PRIx64 "%016" PRIx64, random[0], random[1]);
    struct sockaddr_un address;
    const socklen_t length = kiln_shared_address(shared->name, &address);
    if (bind(shared->socket, (struct sockaddr *)&address, length) != 0 ||
        listen(shared->socket, BACKLOG) != 0)
        kiln_shared_memory_finish(shared);
}

/* The next block that the daemon has handed over. NULL if there is none, or it cannot be mapped. */
static void *map_next(const kiln_shared_memory *shared, int flags, uint64_t *number, size_t *size)
{
    struct stat file = { 0 };
    const int fd = kiln_block_receive(shared->socket, number);
    if (fd < 0)
        return NULL;
    fstat(fd, &file);
    *size = file.st_size;
    void *memory = mmap(NULL, *size, PROT_READ | PROT_WRITE, MAP_SHARED | flags, fd, 0);
    close(fd);
    return memory == MAP_FAILED ? NULL : memory;
}

void kiln_shared_memory_accept(kiln_shared_memory *shared)
{
    if (!*shared->name)
        return;
    int daemon;
    while ((daemon = accept4(shared->socket, NULL, NULL, SOCK_CLOEXEC)) >= 0 &&
           !kiln_socket_peer_is_us(daemon))
        close(daemon);
    uint64_t number;
    if (daemon >= 0) {
        close(shared->socket);
        shared->socket = daemon;
        shared->requests = map_next(shared, 0, &number, &shared->request_bytes);
    }
    if (!shared->requests)
        kiln_shared_memory_finish(shared); /* and so the daemon can lend us nothing */
}

void kiln_shared_memory_finish(kiln_shared_memory *shared)
{
    if (*shared->name)
        close(shared->socket);
    if (shared->requests)
        munmap(shared->requests, shared->request_bytes);
    kiln_array_for_each(kiln_image_block *, block, &shared->images)
        kiln_image_block_release(*block);
    kiln_array_finish(&shared->images);
    kiln_array_finish(&shared->spans);
    *shared = (kiln_shared_memory){ 0 };
}

/* ---- Requests ---- */

/* In the first gap that fits, so that few pages are ever touched. */
kiln_shared_part kiln_shared_memory_put(kiln_shared_memory *shared, uint32_t request, kiln_blob part)
{
    if (!shared->requests || part.size < LEAST_PART_BYTES)
        return (kiln_shared_part){ 0 };
    size_t start = 0, next = 0;
    for (; next < shared->spans.count && start + part.size > shared->spans.items[next].start; next++)
        start = (shared->spans.items[next].end + SPAN_ALIGNMENT - 1) / SPAN_ALIGNMENT * SPAN_ALIGNMENT;
    if (start + part.size > shared->request_bytes || !kiln_array_push(&shared->spans))
        return (kiln_shared_part){ 0 };
    kiln_shared_span *span = &shared->spans.items[next];
    memmove(span + 1, span, (shared->spans.count - 1 - next) * sizeof *span);
    *span = (kiln_shared_span){ request, start, start + part.size };
    memcpy(shared->requests + start, part.data, part.size);
    return (kiln_shared_part){ start, part.size };
}

void kiln_shared_memory_note_reply(kiln_shared_memory *shared, uint32_t request)
{
    for (size_t i = shared->spans.count; i-- > 0;)
        if (shared->spans.items[i].request == request)
            kiln_array_remove(&shared->spans, &shared->spans.items[i], 1);
}

/* ---- Images ---- */

static void drop_retired(kiln_shared_memory *shared)
{
    for (size_t i = shared->images.count; i-- > 0;) {
        kiln_image_block **block = &shared->images.items[i];
        if ((*block)->header->state == KILN_BLOCK_RETIRED) {
            kiln_image_block_release(*block);
            kiln_array_remove(&shared->images, block, 1);
        }
    }
}

/* Blocks are handed over in the order of their first images. NULL if it cannot be had. */
static kiln_image_block *find_block(kiln_shared_memory *shared, uint64_t number)
{
    kiln_array_for_each(kiln_image_block *, block, &shared->images)
        if ((*block)->number == number)
            return *block;
    drop_retired(shared);
    uint64_t received;
    size_t size;
    void *memory = map_next(shared, MAP_POPULATE, &received, &size);
    kiln_image_block *block = memory ? kiln_image_block_create(memory, size, received) : NULL;
    if (!block || (received == number && kiln_array_append(&shared->images, &block, 1)))
        return block;
    kiln_image_block_release(block);
    return NULL;
}

bool kiln_shared_memory_get(kiln_shared_memory *shared, kiln_shared_part where, zmq_msg_t *part)
{
    if (!shared->requests)
        return false;
    kiln_image_block *block = find_block(shared, where.place);
    if (!block || sizeof *block->header + where.size > block->size) {
        shutdown(shared->socket, SHUT_RD); /* what would need a new block now comes with its reply */
        return false;
    }
    kiln_image_block_borrow(block);
    zmq_msg_close(part);
    if (zmq_msg_init_data(part, block->header->pixels, where.size, kiln_image_block_give_back, block) == 0)
        return true;
    kiln_image_block_give_back(NULL, block);
    zmq_msg_init(part);
    return false;
}
