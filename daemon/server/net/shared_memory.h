/* shared_memory.h: the daemon's side of protocol/wire/sharing.h, for one session. Main thread only, but for
 * `images`. Whatever cannot go this way goes through the socket. */
#pragma once

#include "router.h"
#include "shared_blocks.h"

struct kiln_shared_memory {
    int socket;
    kiln_shared_block *requests;
    size_t requests_used; /* the most of it that any have reached */
    kiln_shared_blocks images;
};

/* Connects to the client's socket of this name, and hands it the block for requests. NULL if that fails. */
kiln_shared_memory *kiln_shared_memory_open(const char *name, const kiln_limits *limits);
/* Both accept NULL. */
void kiln_shared_memory_close(kiln_shared_memory *shared);
size_t kiln_shared_memory_bytes(const kiln_shared_memory *shared);

/* Replaces the parts of a message that are in shared memory with copies, which the client cannot change. */
kiln_status kiln_shared_memory_fetch(kiln_shared_memory *shared, const kiln_limits *limits,
                                     kiln_message *message, kiln_error *err);
/* Gives the pixels to the client where they are. The part has no size if they must be sent instead. */
kiln_shared_part kiln_shared_memory_lend(kiln_shared_memory *shared, const kiln_pixels *pixels);
