#include "scheduler.h"
#include "clipboard.h"
#include "clock.h"
#include "pacing.h"
#include "stage.h"
#include "window_target.h"

#include <stdlib.h>

/* A turn ends with a frame, or after this much has been uploaded or created. */
enum { TURN_BYTES = 4 << 20, MESSAGES_AT_ONCE = 1024 };

static kiln_session *find_session(const kiln_server *server, const kiln_peer *peer)
{
    kiln_array_for_each(kiln_session *, session, &server->sessions)
        if (!(*session)->closed && (*session)->peer.size == peer->size &&
            memcmp((*session)->peer.bytes, peer->bytes, peer->size) == 0)
            return *session;
    return NULL;
}

static kiln_status open_session(kiln_server *server, const kiln_peer *peer, kiln_request *request,
                                kiln_error *err)
{
    if (request->message.header.type != KILN_MSG_HELLO)
        return kiln_fail(err, KILN_ERR_PROTOCOL, "there is no session: send hello first");
    size_t clients = 0;
    kiln_array_for_each(kiln_session *, other, &server->sessions)
        clients += !(*other)->closed;
    if (clients >= server->settings.limits.clients)
        return kiln_fail(err, KILN_ERR_LIMIT, "the daemon has as many clients as limit.clients allows, %zu",
                         clients);
    kiln_session *session = calloc(1, sizeof *session);
    if (!session || !kiln_array_append(&server->sessions, &session, 1)) {
        free(session);
        return kiln_fail_memory(err);
    }
    session->id = ++server->sessions_opened;
    session->store = kiln_front_new_store(server->front, session->id);
    session->peer = *peer;

    kiln_session_admit(session, request, NULL);
    const kiln_status status = kiln_request_greet(server, request, err);
    if (status)
        kiln_session_close(session, &server->spare);
    else
        kiln_session_answer(session, request);
    return status;
}

/* Returns whether a session took the request. */
static bool route(kiln_server *server, const kiln_peer *peer, kiln_request *request)
{
    const kiln_header *header = &request->message.header;
    kiln_session *session = find_session(server, peer);
    kiln_error *fault = &request->job.error;
    /* Its connection has gone, and another has taken the name. */
    if (session && strcmp(session->peer.origin, peer->origin) != 0) {
        kiln_session_close(session, &server->spare);
        session = NULL;
    }
    if (header->type == KILN_MSG_GOODBYE && !fault->code) {
        if (session)
            kiln_session_close(session, &server->spare);
        return false;
    }
    if (!session) {
        if (!fault->code && !open_session(server, peer, request, fault))
            return true;
        kiln_peer_refuse(&server->router, peer, KILN_MSG_ERROR, header->request, fault);
        return false;
    }
    if (kiln_session_admit(session, request, fault)) {
        kiln_peer_refuse(&server->router, peer, KILN_MSG_CLOSED, header->request, fault);
        kiln_session_close(session, &server->spare);
        return false;
    }
    request->job.timings.received_ms = kiln_now_ms();
    if (header->type == KILN_MSG_FRAME && !fault->code)
        kiln_submission_decode(&request->submission, &session->store, request->message.body, fault);
    kiln_jobs_push(&session->inbox, &request->job);
    session->waiting++;
    return true;
}

void kiln_scheduler_receive(kiln_server *server)
{
    bool received = true;
    for (size_t i = 0; received && i < MESSAGES_AT_ONCE; i++) {
        kiln_peer peer;
        kiln_request *request = kiln_request_acquire(&server->spare);
        if (!request)
            return;
        received = kiln_router_receive(&server->router, &peer, &request->message, &request->job.error);
        if (!received || !route(server, &peer, request))
            kiln_request_release(&server->spare, request);
    }
}

/* Whether the session's next request can be served, given a frame if it needs one. */
static bool is_ready(kiln_server *server, kiln_session *session)
{
    kiln_request *request = (kiln_request *)session->inbox.first;
    if (!request || session->compiling)
        return false;
    if (request->message.header.type == KILN_MSG_CLIPBOARD_GET)
        return !kiln_clipboard_holds(server, request);
    if (request->message.header.type != KILN_MSG_FRAME)
        return true;
    if (session->environments_pending)
        return false;
    kiln_frame_request_prepare(request);
    return request->job.error.code || request->job.timings.dropped || !kiln_pacing_holds(server, request);
}

/* Serves the session's requests in order, for one turn, up to the first that needs a frame if there is none.
 */
static bool serve_session(kiln_server *server, kiln_session *session, kiln_frame *frame)
{
    const bool smp = server->settings.smp;
    size_t served = 0, bytes = 0;
    for (; is_ready(server, session); served++) {
        kiln_request *request = (kiln_request *)session->inbox.first;
        if (bytes >= TURN_BYTES)
            break;
        if (kiln_request_needs_frame(request) && (!frame || frame->drawing || server->settings.smp != smp))
            break;
        kiln_jobs_pop(&session->inbox);
        session->waiting--;
        const size_t held = session->store.bytes;
        bytes += request->message.header.type == KILN_MSG_FRAME ? 0 : request->message.bytes;
        const bool goes_on = kiln_request_serve(server, request, frame);
        bytes += KILN_MAX(session->store.bytes, held) - held;
        if (frame && goes_on) {
            kiln_jobs_push(&frame->jobs, &request->job);
            session->pending++;
            session->frames_pending += request->message.header.type == KILN_MSG_FRAME;
            server->pending++;
        } else {
            kiln_session_answer(session, request);
        }
    }
    return served > 0;
}

/* The back end changes threads only while it is idle, so that the main loop never waits for it. */
static bool apply_smp(kiln_server *server)
{
    const bool wanted = server->settings.smp;
    if (wanted == kiln_back_is_threaded(server->back))
        return true;
    if (server->pending)
        return false;
    if (!kiln_back_set_threaded(server->back, wanted)) {
        fputs("kilnd: cannot start a thread, so smp is off\n", stderr);
        server->settings.smp = false;
    }
    return true;
}

static void send_to_back_of_line(kiln_server *server, kiln_session **place)
{
    kiln_session *session = *place;
    kiln_array_remove(&server->sessions, place, 1);
    kiln_array_append(&server->sessions, &session, 1);
}

bool kiln_scheduler_serve(kiln_server *server)
{
    bool served = false;
    kiln_session **next = NULL;
    kiln_array_for_each(kiln_session *, session, &server->sessions) {
        served |= serve_session(server, *session, NULL);
        /* One that has been waiting goes before one whose frames are being drawn. */
        if ((!next || (*session)->frames_pending < (*next)->frames_pending) && is_ready(server, *session))
            next = session;
    }

    kiln_frame *frame = apply_smp(server) && (next || kiln_front_needs_sweeping(server->front))
                            ? kiln_queue_acquire(&server->queue)
                            : NULL;
    if (!frame)
        return served;
    if (next) {
        served |= serve_session(server, *next, frame);
        send_to_back_of_line(server, next);
    }
    kiln_front_sweep(server->front, frame);
    if (kiln_frame_is_empty(frame))
        kiln_frame_clear(frame); /* of what refused requests left, which would count against the next */
    else
        kiln_queue_submit(&server->queue);
    return served;
}

bool kiln_scheduler_collect(kiln_server *server)
{
    kiln_jobs finished = kiln_queue_collect(&server->queue);
    const bool any = finished.first != NULL;
    for (kiln_job *job; (job = kiln_jobs_pop(&finished));) {
        kiln_request *request = (kiln_request *)job;
        kiln_request_conclude(request);
        kiln_front_conclude(&request->session->store, &request->submission, job);
        kiln_stage_tell_picks(server, request);
        kiln_window_targets_show(request);
        request->session->pending--;
        request->session->frames_pending -= request->message.header.type == KILN_MSG_FRAME;
        server->pending--;
        if (request->session->closed)
            kiln_request_release(&server->spare, request);
        else
            kiln_pacing_answer(request);
    }
    return any;
}

bool kiln_scheduler_flush(kiln_server *server)
{
    bool blocked = false;
    size_t kept = 0;
    kiln_backlog_sweep(&server->router.backlog);
    kiln_array_for_each(kiln_session *, session, &server->sessions)
        if ((*session)->closed && !(*session)->has_left_stage)
            kiln_stage_leave(server, *session);
    kiln_array_for_each(kiln_session *, each, &server->sessions) {
        kiln_session *session = *each;
        kiln_session_flush(session, &server->router, &server->spare);
        blocked |= session->outbox.first || kiln_events_first(&session->events) ||
                   session->closed != session->has_left_stage;
        if (session->has_left_stage && !session->pending)
            free(session);
        else
            server->sessions.items[kept++] = session;
    }
    if (kept < server->sessions.count) {
        kiln_pixel_pool_trim(&server->pixels);
        kiln_requests_free(&server->spare);
    }
    server->sessions.count = kept;
    return blocked;
}

/* Sending is the only way to ask libzmq whether a peer is still connected. One that is merely paused stays.
 */
void kiln_scheduler_ping(kiln_server *server)
{
    kiln_array_for_each(kiln_session *, session, &server->sessions)
        if (!(*session)->closed && kiln_router_send(&server->router, &(*session)->peer, KILN_MSG_PING, 0,
                                                    (kiln_blob){ 0 }, NULL) == KILN_PEER_GONE)
            kiln_session_close(*session, &server->spare);
}
