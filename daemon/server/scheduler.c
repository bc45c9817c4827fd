#include "scheduler.h"

#include "clock.h"
#include "pacing.h"
#include "pipeline.h"
#include "settings_watch.h"
#include "stage.h"
#include "turn.h"
#include "window_target.h"

#include <stdlib.h>
#include <xxhash.h>

enum { MESSAGES_AT_ONCE = 1024 };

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
    session->group = *session->stage ? XXH3_64bits(session->stage, strlen(session->stage)) : session->id;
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
    if (session->peer.shared && !fault->code)
        kiln_shared_memory_fetch(session->peer.shared, &server->settings.limits, &request->message, fault);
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

static void send_to_back_of_line(kiln_server *server, kiln_session **place)
{
    kiln_session *session = *place;
    kiln_array_remove(&server->sessions, place, 1);
    kiln_array_append(&server->sessions, &session, 1);
}

static bool needs_frame(kiln_server *server, kiln_session *session)
{
    return kiln_session_is_ready(server, session) || kiln_store_needs_sweeping(&session->store);
}

/* The first in line for a pipeline keeps those behind it from that. */
static bool serve_one_frame(kiln_server *server)
{
    uint32_t claimed = 0;
    kiln_array_for_each(kiln_session *, place, &server->sessions) {
        kiln_session *session = *place;
        if (kiln_group_has_turn(server, session->group) || !needs_frame(server, session))
            continue;
        const uint32_t pipeline = 1U << kiln_pipeline_of(server, session)->queue.pipeline;
        kiln_frame *frame = claimed & pipeline ? NULL : kiln_pipeline_acquire(server, session);
        claimed |= pipeline;
        if (frame) {
            send_to_back_of_line(server, place);
            kiln_turn_take(server, session, frame);
            return true;
        }
    }
    return false;
}

static void conclude(kiln_server *server, kiln_request *request)
{
    kiln_request_conclude(request);
    kiln_front_conclude(&request->session->store, &request->submission, &request->job);
    kiln_stage_tell_picks(server, request);
    kiln_window_targets_show(request);
    request->session->pending--;
    request->session->frames_pending -= request->message.header.type == KILN_MSG_FRAME;
    if (request->session->closed)
        kiln_request_release(&server->spare, request);
    else
        kiln_pacing_answer(request);
}

/* A new shader takes the place of one that a turn in its group may be using, and so waits for that. */
static void conclude_finished(kiln_server *server)
{
    kiln_jobs finished = server->finished;
    server->finished = (kiln_jobs){ 0 };
    for (kiln_job *job; (job = kiln_jobs_pop(&finished));) {
        kiln_request *request = (kiln_request *)job;
        if (request->shader && kiln_group_has_turn(server, request->session->group))
            kiln_jobs_push(&server->finished, job);
        else
            conclude(server, request);
    }
}

static void release_departed(kiln_server *server)
{
    kiln_array_for_each(kiln_session *, session, &server->sessions)
        if ((*session)->closed && !(*session)->has_left_stage &&
            !kiln_group_has_turn(server, (*session)->group)) {
            kiln_session_release_resources(*session);
            kiln_stage_leave(server, *session);
        }
}

bool kiln_scheduler_serve(kiln_server *server)
{
    bool served = kiln_turns_resume(server);
    if (served) { /* before the group's next turn begins */
        conclude_finished(server);
        release_departed(server);
    }
    kiln_array_for_each(kiln_session *, place, &server->sessions) {
        kiln_session *session = *place;
        if (kiln_group_has_turn(server, session->group) || !kiln_session_is_ready(server, session) ||
            kiln_request_needs_frame((kiln_request *)session->inbox.first))
            continue;
        kiln_turn_take(server, session, NULL);
        served = true;
    }
    return serve_one_frame(server) || served;
}

bool kiln_scheduler_collect(kiln_server *server)
{
    const kiln_jobs finished = kiln_timeline_collect(&server->timeline);
    kiln_jobs_join(&server->finished, finished);
    conclude_finished(server);
    return finished.first != NULL;
}

bool kiln_scheduler_flush(kiln_server *server)
{
    bool blocked = false;
    size_t kept = 0;
    kiln_backlog_sweep(&server->router.backlog);
    release_departed(server);
    const bool is_doomed = kiln_watchdog_has_verdict(&server->watchdog);
    kiln_array_for_each(kiln_session *, each, &server->sessions) {
        kiln_session *session = *each;
        /* One that recovers will ask the next daemon for what failed with the device. */
        if (!is_doomed || !*session->identity)
            kiln_session_flush(session, &server->router, &server->spare);
        kiln_settings_watch_report_to_idle(server, session);
        blocked |= session->outbox.first || kiln_events_first(&session->events) ||
                   session->closed != session->has_left_stage ||
                   (session->closed && kiln_store_needs_sweeping(&session->store));
        if (session->has_left_stage && !session->pending && !kiln_store_needs_sweeping(&session->store))
            kiln_session_destroy(session);
        else
            server->sessions.items[kept++] = session;
    }
    if (kept < server->sessions.count) {
        kiln_pixel_pool_trim(&server->pixels);
        kiln_requests_free(&server->spare);
    }
    server->sessions.count = kept;
    kiln_pipelines_sweep(server);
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
        else if ((*session)->peer.shared)
            kiln_shared_blocks_trim(&(*session)->peer.shared->images);
}
