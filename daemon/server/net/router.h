/* router.h: the ZeroMQ socket that every client talks to. Nothing here ever blocks. */
#pragma once

#include "auth.h"
#include "backlog.h"
#include "job.h"
#include "listener.h"
#include "settings.h"

#include <zmq.h>

typedef struct {
    void *context, *socket, *monitor;
    const kiln_settings *settings;
    kiln_auth auth;
    kiln_backlog backlog;
} kiln_router;

typedef struct kiln_shared_memory kiln_shared_memory;

/* A connection. */
typedef struct {
    uint8_t size;
    char bytes[255]; /* the name that libzmq knows it by, which its peer may have chosen */
    char origin[80]; /* its process, or what authentication called it, which the peer cannot choose */
    bool remote;
    kiln_shared_memory *shared; /* its session's, or NULL */
} kiln_peer;

/* A message from a client. It must not be moved: small parts are stored inside it. */
typedef struct {
    kiln_header header;
    kiln_blob body;
    kiln_blobs blobs;
    size_t bytes; /* of the body and the blobs */
    zmq_msg_t parts[2 + KILN_MAX_BLOBS];
    size_t part_count;
} kiln_message;

typedef enum { KILN_SENT, KILN_PEER_FULL, KILN_PEER_GONE } kiln_delivery;

kiln_status kiln_router_open(kiln_router *router, const kiln_settings *settings, kiln_listener *listeners,
                             size_t count, kiln_error *err);
void kiln_router_close(kiln_router *router);

/* False if none is waiting. A malformed message is still received, with its fault in `fault`. */
bool kiln_router_receive(kiln_router *router, kiln_peer *peer, kiln_message *out, kiln_error *fault);
void kiln_message_finish(kiln_message *message);
/* Whether some connection has closed since the last call. It does not say which. */
bool kiln_router_lost_someone(kiln_router *router);
/* Copies the body. `pixels` may be NULL; once sent, they are taken and the buffer is empty. */
kiln_delivery kiln_router_send(kiln_router *router, const kiln_peer *peer, kiln_message_type type,
                               uint32_t request, kiln_blob body, kiln_pixels_array *pixels);
