#include "shared_memory.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    SHARE_OF_A_CLIENT = 16, /* one part in so many of its memory for requests, and as much for images */
    MOST_REQUEST_BYTES = 64 << 20,
    MOST_IMAGE_BYTES = 512 << 20
};

static bool hand_over(const kiln_shared_memory *shared, kiln_shared_block *block)
{
    if (block->fd >= 0 && kiln_block_send(shared->socket, block->number, block->fd)) {
        close(block->fd);
        block->fd = -1;
    }
    return block->fd < 0;
}

kiln_shared_memory *kiln_shared_memory_open(const char *name, const kiln_limits *limits)
{
    const size_t share =
        (size_t)KILN_MIN(limits->client_memory_mib, limits->memory_mib) * KILN_MIB / SHARE_OF_A_CLIENT;
    kiln_shared_memory *shared = malloc(sizeof *shared);
    if (!shared)
        return NULL;
    *shared =
        (kiln_shared_memory){ .socket = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0),
                              .images = { .lock = PTHREAD_MUTEX_INITIALIZER,
                                          .most_bytes = KILN_MIN(share, MOST_IMAGE_BYTES) } };
    struct sockaddr_un address;
    const socklen_t length = kiln_shared_address(name, &address);
    if (connect(shared->socket, (struct sockaddr *)&address, length) == 0 &&
        kiln_socket_peer_is_us(shared->socket) && shutdown(shared->socket, SHUT_RD) == 0 &&
        (shared->requests = kiln_shared_block_create(KILN_MIN(share, MOST_REQUEST_BYTES))) &&
        hand_over(shared, shared->requests))
        return shared;
    kiln_shared_memory_close(shared);
    return NULL;
}

void kiln_shared_memory_close(kiln_shared_memory *shared)
{
    if (!shared)
        return;
    if (shared->socket >= 0)
        close(shared->socket);
    kiln_shared_block_release(shared->requests);
    kiln_shared_blocks_finish(&shared->images);
    free(shared);
}

size_t kiln_shared_memory_bytes(const kiln_shared_memory *shared)
{
    return shared ? shared->requests_used + shared->images.bytes : 0;
}

static kiln_status fetch_part(kiln_shared_memory *shared, const kiln_limits *limits, kiln_message *message,
                              size_t index, kiln_shared_part where, kiln_error *err)
{
    const kiln_shared_block *block = shared->requests;
    kiln_blob *blob = index ? &message->blobs.items[index - 1] : &message->body;
    if (index + 1 >= message->part_count || blob->size)
        return kiln_fail(err, KILN_ERR_PROTOCOL, "part %zu is in shared memory, so send it empty", index + 1);
    if (where.place > block->size || where.size > block->size - where.place)
        return kiln_fail(err, KILN_ERR_PROTOCOL,
                         "part %zu has %" PRIu64 " bytes at %" PRIu64 ", but the shared block has %zu",
                         index + 1, where.size, where.place, block->size);
    KILN_TRY(kiln_limit_message(limits, message->bytes + where.size, err));
    zmq_msg_t *part = &message->parts[index + 1];
    zmq_msg_close(part);
    if (zmq_msg_init_size(part, where.size) != 0) {
        zmq_msg_init(part);
        return kiln_fail_memory(err);
    }
    memcpy(zmq_msg_data(part), (const char *)block->memory + where.place, where.size);
    *blob = (kiln_blob){ zmq_msg_data(part), where.size };
    message->bytes += where.size;
    shared->requests_used = KILN_MAX(shared->requests_used, where.place + where.size);
    return KILN_OK;
}

kiln_status kiln_shared_memory_fetch(kiln_shared_memory *shared, const kiln_limits *limits,
                                     kiln_message *message, kiln_error *err)
{
    const kiln_blob header = { zmq_msg_data(&message->parts[0]), zmq_msg_size(&message->parts[0]) };
    for (size_t i = 0; i <= KILN_MAX_BLOBS; i++) {
        const kiln_shared_part where = kiln_shared_part_read(header, i);
        if (where.size)
            KILN_TRY(fetch_part(shared, limits, message, i, where, err));
    }
    return KILN_OK;
}

/* The client may write to them, so pixels that a window or another image has too are not lent. */
kiln_shared_part kiln_shared_memory_lend(kiln_shared_memory *shared, const kiln_pixels *pixels)
{
    if (!pixels->block || pixels->holders > 1 || !hand_over(shared, pixels->block))
        return (kiln_shared_part){ 0 };
    ((kiln_block_header *)pixels->block->memory)->state = KILN_BLOCK_HELD;
    return (kiln_shared_part){ pixels->block->number, pixels->size };
}
