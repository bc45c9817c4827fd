/* session.h: one client: its resources, the requests that it has waiting, and its credit.
 *
 * A request is received, waits in the inbox, is served, may go to the back end in a frame, and is answered.
 * Its credit comes back only when the client says that it has taken the answer, so everything here is
 * bounded by the credit. */
#pragma once

#include "event.h"
#include "front.h"
#include "net/shared_memory.h"
#include "pacer.h"
#include "resource/texture.h"

enum { KILN_CREDIT_REQUESTS = 256, KILN_CREDIT_FRAMES = 4, KILN_CREDIT_BYTES = 128 << 20 };

typedef struct kiln_session kiln_session;
typedef struct kiln_pipeline kiln_pipeline;

typedef struct {
    kiln_job job; /* first, so that a job is its request; it also links the request into lists */
    kiln_session *session;
    kiln_message message;
    kiln_credit cost;
    kiln_buffer answer; /* the reply's body */
    kiln_buffer event;  /* the body of one that is sent just before the reply, or empty */

    kiln_submission submission; /* if it is a frame */
    double next_due_ms;         /* when the frame after it may start */

    bool holds_session;
    shader_resource *shader; /* being compiled, to go under this handle */
    uint64_t shader_handle;
    environment_resource *environment; /* being made */
    struct kiln_paste *paste;          /* if it reads the clipboard */
} kiln_request;

/* An override from an earlier daemon, whose owner has yet to come back. */
typedef struct {
    char owner[KILN_IDENTITY_BYTES], param[KILN_NAME_BYTES];
    kiln_override given;
    uint64_t stamp;
} kiln_waiting_override;

struct kiln_session {
    uint64_t id;
    char identity[KILN_IDENTITY_BYTES]; /* empty unless its client recovers */
    kiln_peer peer;
    char name[64], stage[64]; /* the stage is empty for none */
    char title[128];          /* its id and its name */
    kiln_mode mode;
    uint32_t flags;          /* KILN_HELLO_* */
    uint64_t group;          /* as in kiln_frame_order */
    kiln_pipeline *pipeline; /* NULL until it first needs one */
    kiln_store store;
    kiln_handles targets; /* see targets.h */
    kiln_layer *layer;    /* its latest frame, on a stage */
    KILN_ARRAY(kiln_waiting_override) waiting_overrides;

    kiln_jobs inbox, outbox; /* the second holds answers that the connection had no room for */
    kiln_events events;      /* likewise */
    uint32_t waiting;        /* in the inbox */
    uint32_t pending;        /* at the back end; the session is not freed until they return */
    uint32_t frames_pending;
    bool waits_for_memory;
    uint64_t drawing_bytes; /* that the images of its latest frame take */
    kiln_jobs kept;         /* results that wait for a deadline */
    uint32_t windows;
    uint32_t environments_pending; /* its frames wait for what the device finds in them */
    bool is_held;                  /* it is not served until a request that holds it returns */
    atomic_bool closed;
    bool has_left_stage;       /* and released its resources */
    bool watches_settings;     /* see watch.h */
    bool settings_unreported;  /* its targets have changed, by no request that names their handles */
    bool settings_await_frame; /* they were reported, but not yet with a frame */

    kiln_credit spent;
    kiln_credit untaken[KILN_CREDIT_REQUESTS]; /* the costs of the answers sent, by their number */
    uint64_t answered, taken;

    uint64_t frames, dropped;
    kiln_rate rate;
    double changes_ms; /* spent on resources since its last frame, which the next one is charged */
};

/* Requests are recycled through `spare`. NULL if memory runs out. */
kiln_request *kiln_request_acquire(kiln_jobs *spare);
void kiln_request_release(kiln_jobs *spare, kiln_request *request);
void kiln_requests_free(kiln_jobs *spare);
/* Both take the reference. */
kiln_status kiln_request_set_answer(kiln_request *request, json_t *answer, kiln_error *err);
kiln_status kiln_request_set_event(kiln_request *request, json_t *event, kiln_error *err);

/* Refunds what the client has taken, and charges for the request. Fails if it cannot pay. */
kiln_status kiln_session_admit(kiln_session *session, kiln_request *request, kiln_error *err);
/* Writes the request's reply from its outcome, and queues it. */
void kiln_session_answer(kiln_session *session, kiln_request *request);
/* Queues a copy of an event, and stamps it with the time. It leaves in this round of the main loop, unless
 * the connection is full. */
void kiln_session_post(kiln_session *session, const kiln_event *event);
/* Sends queued events and replies while there is room. Closes the session if the client has gone. */
void kiln_session_flush(kiln_session *session, kiln_router *router, kiln_jobs *spare);
/* Its end, in three steps. This drops its requests, and the last is for when none is pending. */
void kiln_session_close(kiln_session *session, kiln_jobs *spare);
void kiln_session_release_resources(kiln_session *session);
void kiln_session_destroy(kiln_session *session);
/* At once, or not at all. `pixels` are as for kiln_router_send. */
kiln_delivery kiln_peer_send_event(kiln_router *router, const kiln_peer *peer, const kiln_event *event,
                                   kiln_pixels_array *pixels);
/* Tells a peer of an error outside any session's credit, if there is room to. */
void kiln_peer_refuse(kiln_router *router, const kiln_peer *peer, kiln_message_type type, uint32_t request,
                      const kiln_error *error);
