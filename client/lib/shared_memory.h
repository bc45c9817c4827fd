/* shared_memory.h: the client's side of protocol/wire/sharing.h, for one link. Whatever cannot go this way
 * goes through the socket. */
#pragma once

#include "array.h"
#include "image_block.h"
#include "wire.h"

#include <zmq.h>

/* Bytes of the block for requests, which are the request's until it is answered. */
typedef struct {
    uint32_t request;
    size_t start, end;
} kiln_shared_span;

/* Zero shares nothing. */
typedef struct {
    char name[KILN_SHARED_NAME_BYTES]; /* for the hello; empty if there is no socket */
    int socket;                        /* listening, and then connected */
    char *requests;                    /* NULL until it is connected */
    size_t request_bytes;
    KILN_ARRAY(kiln_shared_span) spans; /* by their starts */
    KILN_ARRAY(kiln_image_block *) images;
} kiln_shared_memory;

void kiln_shared_memory_listen(kiln_shared_memory *shared);
/* Once the daemon has answered the hello, by when it has connected if it can. */
void kiln_shared_memory_accept(kiln_shared_memory *shared);
void kiln_shared_memory_finish(kiln_shared_memory *shared);

/* Copies a part of a request in, if that is faster and there is room. If not, the result has no size. */
kiln_shared_part kiln_shared_memory_put(kiln_shared_memory *shared, uint32_t request, kiln_blob part);
void kiln_shared_memory_note_reply(kiln_shared_memory *shared, uint32_t request);
/* Makes an empty part of a reply stand for its image. False if that cannot be had. */
bool kiln_shared_memory_get(kiln_shared_memory *shared, kiln_shared_part where, zmq_msg_t *part);
