/* state.h: what the server's files share. Main thread only. */
#pragma once

#include "back.h"
#include "front.h"
#include "session.h"
#include "window.h"

typedef struct {
    kiln_settings settings;
    kiln_router router;
    kiln_front *front;
    kiln_timeline timeline;
    kiln_pipeline *pipelines[KILN_PIPELINES]; /* NULL where there is none */
    kiln_pixel_pool pixels;
    kiln_back *back;
    kiln_watchdog watchdog;
    const kiln_error *_Atomic fatal; /* the watchdog's thread sets it, when the daemon must end at once */
    kiln_desktop desktop;
    kiln_thread_pool helpers; /* of the front end */

    KILN_ARRAY(kiln_session *) sessions;  /* in the order of their next turns */
    KILN_ARRAY(struct kiln_turn *) turns; /* that have yielded */
    struct kiln_turn *spare_turn;
    kiln_jobs finished; /* requests that are back from the device, and not yet concluded */
    kiln_jobs spare;    /* requests for reuse */

    uint64_t sessions_opened, frames, dropped;
    double started_ms;
    double wake_ms; /* the first deadline that something is waiting for */
} kiln_server;

/* For a frame at the front of its inbox: checks its views, and marks it as dropped if a later one there
 * replaces it. Leaves any failure in its job. */
void kiln_frame_request_prepare(kiln_request *request);
kiln_status kiln_frame_request_serve(kiln_server *server, kiln_request *request, kiln_frame *frame,
                                     kiln_error *err);
/* Whether serving it may add to a frame. */
bool kiln_request_needs_frame(const kiln_request *request);
/* Serves a request that has left its inbox, and leaves any failure in its job. Returns whether it must go
 * to the back end with the frame before it is answered. */
bool kiln_request_serve(kiln_server *server, kiln_request *request, kiln_frame *frame);
/* When it has returned from there. */
void kiln_request_conclude(kiln_request *request);
/* Reads a hello into its new session, and writes the answer. */
kiln_status kiln_request_greet(kiln_server *server, kiln_request *request, kiln_error *err);
/* Changes a target's settings or, with no overrides, the daemon's, and answers with them all. */
kiln_status kiln_request_change_settings(kiln_server *server, kiln_request *request,
                                         kiln_overrides *overrides, json_t *changes, kiln_error *err);
kiln_status kiln_request_tune(kiln_server *server, kiln_request *request, json_t *body, kiln_error *err);

json_t *kiln_server_greeting(const kiln_server *server, const kiln_session *session);
json_t *kiln_server_status(const kiln_server *server, const kiln_session *asker);
