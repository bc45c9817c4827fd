/* link.h: the socket to one daemon, and whether that daemon is still there. */
#pragma once

#include "buffer.h"
#include "endpoint.h"
#include "shared_memory.h"

#include <zmq.h>

typedef struct kiln_recorder kiln_recorder;

typedef struct {
    void *context, *socket, *monitor;
    char endpoint[KILN_ENDPOINT_BYTES];
    char *key, *daemon_key; /* their files; NULL unless it uses them */
    uint32_t history;       /* every ZMQ_EVENT_* that it has had */
    kiln_shared_memory shared;
    kiln_recorder *recorder; /* NULL unless the client is being recorded */
} kiln_link;

/* One message from the daemon. */
typedef struct {
    kiln_header header;
    zmq_msg_t *parts; /* the body, then the blobs */
    size_t part_count;
    bool lacks_image; /* one in shared memory could not be had, so its part is empty */
} kiln_reply;

/* The keys are as in a kiln_connect_desc. */
kiln_status kiln_link_open(kiln_link *link, const char *endpoint, const char *key, const char *daemon_key,
                           kiln_error *err);
/* Gives what was sent a moment to leave, if `flush` is set. */
void kiln_link_close(kiln_link *link, bool flush);

/* Copies the blobs, and the body unless `owner` is given: that is then released, on any thread and whatever
 * the result, once the body has left. */
kiln_status kiln_link_send(kiln_link *link, const kiln_header *header, kiln_blob body, zmq_free_fn *release,
                           void *owner, const kiln_blobs *blobs, kiln_error *err);
/* Waits for a message, or for the connection to break. KILN_ERR_BUSY once timeout_ms has passed; -1 never
 * does. */
kiln_status kiln_link_receive(kiln_link *link, long timeout_ms, kiln_reply *out, kiln_error *err);

/* Makes the reply with which a daemon would have refused the request. False if memory runs out. */
bool kiln_link_invent_refusal(kiln_link *link, uint32_t request, const kiln_error *error, kiln_reply *out);

/* An empty blob past the last part. */
kiln_blob kiln_reply_part(const kiln_reply *reply, size_t index);
void kiln_reply_finish(kiln_reply *reply);
