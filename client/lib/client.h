/* client.h: what libkiln's files share: the client, and its stream of requests. */
#pragma once

#include "child.h"
#include "codec.h"
#include "event.h"
#include "limit.h"
#include "link.h"
#include "rig.h"
#include "schema.h"

#include <kiln/kiln.h>
#include <stdatomic.h>

enum { KILN_MAX_RESULTS = 4, KILN_CHUNK_BYTES = 1 << 20 };

/* A request that holds credit. */
typedef struct {
    uint32_t id;
    kiln_credit cost;
    /* For recovery.h. */
    struct kiln_saved *saved;
    bool is_answered;
    uint32_t losses; /* of a daemon, since it was first sent */
} kiln_pending;

/* A request whose reply the caller will come for. */
typedef struct {
    uint32_t id;      /* 0 if unused */
    kiln_reply reply; /* its type is 0 until it has come */
} kiln_awaited;

/* A frame's records. libzmq sends them without a copy, and lets go from a thread of its own. */
typedef struct {
    kiln_buffer bytes;
    atomic_bool sending;
} kiln_frame_body;

/* What a client that recovers starts, if nobody listens at its endpoint. */
typedef enum { KILN_STARTS_NOTHING, KILN_STARTS_SHARED, KILN_STARTS_PRIVATE } kiln_fallback;

struct kiln_client {
    kiln_link link;
    kiln_child child;
    kiln_error broken;         /* once set, what every call returns */
    kiln_error deferred;       /* the first failure of a request that nobody waited for, */
    uint32_t deferred_request; /* and which request that was */

    struct kiln_recovery *recovery; /* NULL unless it recovers, which the next four are for */
    bool is_lost;                   /* it has no session, and is looking for one */
    char identity[KILN_IDENTITY_BYTES];
    kiln_connect_desc desc; /* it owns the name, the stage and the arguments, and has no other strings */
    kiln_fallback fallback;

    double checked_ms; /* when the caller was last asked whether to give up a wait, */
    bool interrupted;  /* and what it said */

    bool greeted;
    uint32_t greeting_timeout_ms;
    uint32_t session;
    kiln_limits limits;
    kiln_credit credit, spent;
    uint32_t last_request, taken;
    KILN_ARRAY(kiln_pending) pending; /* oldest first */
    kiln_awaited call;
    kiln_awaited results[KILN_MAX_RESULTS]; /* oldest first */

    kiln_handles handles; /* each object is a kiln_shape */
    KILN_ARRAY(uint32_t) free_slots;

    KILN_ARRAY(kiln_frame_body *) bodies;
    kiln_frame_body *frame; /* the one being built, if any */
    kiln_error frame_error;

    kiln_events events;
    kiln_event event;      /* the last one given out, whose text the caller may still be reading */
    uint32_t entity_count; /* in that frame */
    kiln_poser poser;
};

/* What we keep of a resource, to check changes to it, to know what its pictures cost, and to pose it. */
typedef union {
    kiln_mesh_shape mesh;
    kiln_texture_desc texture;
    kiln_target_desc target;
    kiln_rig rig;
} kiln_shape;

void kiln_shape_destroy(kiln_shape *shape, kiln_kind kind);

/* Opens a second session for a client that recovers, as it opened its first. It does not wait for the
 * greeting. */
kiln_status kiln_connect_again(kiln_client *client, kiln_client **out, kiln_error *err);
/* Once that has failed: starts the daemon that such a client may, if any. `err` changes only if it cannot. */
void kiln_connect_fall_back(kiln_client *client, kiln_error *err);

/* Says hello. kiln_client_ready then waits for the answer, once, and reports a broken client. */
kiln_status kiln_client_greet(kiln_client *client, const kiln_hello *hello, kiln_error *err);
kiln_status kiln_client_ready(kiln_client *client, kiln_error *err);

/* Waits for credit, spends it, and fills the header of a request that must then be transmitted. */
kiln_status kiln_request_open(kiln_client *client, kiln_message_type type, uint64_t bytes,
                              uint64_t reply_bytes, kiln_header *header, kiln_error *err);
/* As kiln_link_send, but a failure breaks the client. `json` is what the body says, or NULL for a frame. */
kiln_status kiln_request_transmit(kiln_client *client, const kiln_header *header, json_t *json,
                                  kiln_blob body, zmq_free_fn *release, void *owner, const kiln_blobs *blobs,
                                  kiln_error *err);
/* Returns its credit, and forgets it. */
void kiln_request_retire(kiln_client *client, kiln_pending *pending);
/* A request's body, for the caller to free. NULL if memory runs out. */
char *kiln_request_text(const json_t *json);
/* Takes the reference. `blobs` may be NULL. */
kiln_status kiln_request_send_json(kiln_client *client, kiln_message_type type, json_t *json,
                                   const kiln_blobs *blobs, kiln_error *err);
/* Asks for `settings` events. */
kiln_status kiln_request_watch_settings(kiln_client *client, kiln_error *err);
/* Checks a body by its layout and sends it. For a shader, a font or a window, waits for the verdict. */
kiln_status kiln_request_send(kiln_client *client, kiln_message_type type, uint64_t handle, const void *body,
                              kiln_error *err);
/* The same, and waits for the answer. `answer` may be NULL. */
kiln_status kiln_request_ask(kiln_client *client, kiln_message_type type, uint64_t handle, const void *body,
                             json_t **answer, kiln_error *err);
/* Sends the JSON, whose reference it takes, and waits for the answer. `answer` may be NULL. */
kiln_status kiln_request_call(kiln_client *client, kiln_message_type type, json_t *body, json_t **answer,
                              kiln_error *err);

/* Waits for the reply and takes it from `awaited`. An error reply becomes the status. */
kiln_status kiln_client_await(kiln_client *client, kiln_awaited *awaited, kiln_reply *out, kiln_error *err);
/* Takes one message. KILN_ERR_BUSY if none came in time; a timeout of -1 never ends. */
kiln_status kiln_client_pump(kiln_client *client, long timeout_ms, kiln_error *err);
/* Hands a message, which it takes, to whoever waits for it. */
void kiln_client_deliver(kiln_client *client, kiln_reply *reply);
void kiln_client_keep_event(kiln_client *client, const kiln_reply *reply);
/* Takes the replies that have already come. */
kiln_status kiln_client_drain(kiln_client *client, kiln_error *err);
/* Whether the deferred error is of a request sent before this one. */
bool kiln_client_failed_before(const kiln_client *client, uint32_t request);
/* Returns the deferred error, once. */
kiln_status kiln_client_take_deferred(kiln_client *client, kiln_error *err);

/* Says on stderr what came of it, since a game may know nothing of screenshots. */
bool kiln_screenshot_save(const kiln_event *event, kiln_blob pixels, char *path, size_t size);

/* Copies the caller's sized struct into ours. */
kiln_status kiln_desc_read(void *out, size_t size, const void *desc, kiln_error *err);
/* Keeps settings in the order that they took effect, which matters since `quality` sets others. */
bool kiln_settings_remember(json_t *kept, json_t *changes);
/* Checks the patch, and sends it in bands of rows. */
kiln_status kiln_texture_send(kiln_client *client, kiln_texture texture, const kiln_texture_desc *shape,
                              const kiln_texture_patch *patch, kiln_error *err);
/* The KILN_FRAME_* in a frame's records. */
uint32_t kiln_frame_flags(kiln_blob body);
bool kiln_result_was_dropped(kiln_blob body);
/* Takes the reply. */
kiln_status kiln_result_create(kiln_reply *reply, kiln_result **out, kiln_error *err);
