#include "session.h"
#include "clock.h"
#include "targets.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

kiln_request *kiln_request_acquire(kiln_jobs *spare)
{
    kiln_request *request = (kiln_request *)kiln_jobs_pop(spare);
    return request ? request : calloc(1, sizeof *request);
}

static void release_pixels(kiln_job *job)
{
    kiln_array_for_each(kiln_pixels *, pixels, &job->pixels)
        kiln_pixels_release(*pixels);
    job->pixels.count = 0;
}

void kiln_request_release(kiln_jobs *spare, kiln_request *request)
{
    kiln_job *job = &request->job;
    kiln_message_finish(&request->message);
    release_pixels(job);
    job->images.count = job->stats.count = job->pick_queries.count = job->picks.count = request->answer.size =
        request->event.size = 0;
    kiln_submission_clear(&request->submission);
    kiln_paste_destroy(request->paste);
    request->paste = NULL;
    job->error.code = KILN_OK;
    job->timings = (kiln_timings){ 0 };
    kiln_jobs_push(spare, job);
}

void kiln_requests_free(kiln_jobs *spare)
{
    for (kiln_job *job; (job = kiln_jobs_pop(spare));) {
        kiln_array_finish(&job->images);
        kiln_array_finish(&job->pixels);
        kiln_array_finish(&job->stats);
        kiln_array_finish(&job->pick_queries);
        kiln_array_finish(&job->picks);
        kiln_buffer_finish(&((kiln_request *)job)->answer);
        kiln_buffer_finish(&((kiln_request *)job)->event);
        kiln_submission_finish(&((kiln_request *)job)->submission);
        free(job);
    }
}

static int append_text(const char *text, size_t size, void *buffer)
{
    return kiln_buffer_append(buffer, text, size) ? 0 : -1;
}

/* Takes the reference. */
static bool write_json(kiln_buffer *out, json_t *json)
{
    out->size = 0;
    const bool written =
        json && json_dump_callback(json, append_text, out, JSON_COMPACT | JSON_REAL_PRECISION(9)) == 0;
    json_decref(json);
    out->size = written ? out->size : 0;
    return written;
}

kiln_status kiln_request_set_answer(kiln_request *request, json_t *answer, kiln_error *err)
{
    return write_json(&request->answer, answer) ? KILN_OK : kiln_fail_memory(err);
}

kiln_status kiln_request_set_event(kiln_request *request, json_t *event, kiln_error *err)
{
    return write_json(&request->event, event) ? KILN_OK : kiln_fail_memory(err);
}

kiln_status kiln_session_admit(kiln_session *session, kiln_request *request, kiln_error *err)
{
    static const kiln_credit limit = { KILN_CREDIT_REQUESTS, KILN_CREDIT_FRAMES, KILN_CREDIT_BYTES };
    const kiln_header *header = &request->message.header;
    /* The count wraps round. One that is behind ours, or ahead of what was sent, returns nothing. */
    const uint32_t newly_taken = header->taken - (uint32_t)session->taken;
    if (newly_taken <= session->answered - session->taken)
        for (uint32_t i = 0; i < newly_taken; i++)
            kiln_credit_refund(&session->spent, &session->untaken[session->taken++ % KILN_CREDIT_REQUESTS]);

    request->session = session;
    request->job.owner = session->title;
    request->job.unwanted = &session->closed;
    request->job.shared = session->peer.shared ? &session->peer.shared->images : NULL;
    request->cost = (kiln_credit){ 1, header->type == KILN_MSG_FRAME, request->message.bytes };
    if (!kiln_credit_allows(&limit, &session->spent, &request->cost))
        return kiln_fail(err, KILN_ERR_PROTOCOL,
                         "credit is overspent: %" PRIu64 " requests, %" PRIu64 " frames and %" PRIu64
                         " bytes were outstanding, of %d, %d and %d; "
                         "the header's `taken` is %u, of %" PRIu64 " replies sent",
                         session->spent.requests, session->spent.frames, session->spent.bytes,
                         KILN_CREDIT_REQUESTS, KILN_CREDIT_FRAMES, KILN_CREDIT_BYTES, header->taken,
                         session->answered);
    kiln_credit_spend(&session->spent, &request->cost);
    return KILN_OK;
}

static kiln_status write_result(kiln_job *job, kiln_buffer *out)
{
    KILN_TRY(
        kiln_record_append(out, KILN_RECORD_TIMINGS, &job->timings, 1, sizeof job->timings, &job->error));
    if (job->images.count)
        KILN_TRY(kiln_record_append(out, KILN_RECORD_IMAGE, job->images.items, job->images.count,
                                    sizeof(kiln_image_record), &job->error));
    if (job->stats.count)
        KILN_TRY(kiln_record_append(out, KILN_RECORD_STATS, job->stats.items, job->stats.count,
                                    sizeof(kiln_stats), &job->error));
    if (job->picks.count)
        KILN_TRY(kiln_record_append(out, KILN_RECORD_PICK, job->picks.items, job->picks.count,
                                    sizeof(kiln_pick), &job->error));
    return KILN_OK;
}

void kiln_session_answer(kiln_session *session, kiln_request *request)
{
    kiln_job *job = &request->job;
    kiln_message_finish(&request->message);
    if (!job->error.code && request->message.header.type == KILN_MSG_FRAME)
        write_result(job, &request->answer);
    if (job->error.code) {
        release_pixels(job);
        write_json(&request->answer, kiln_json_from_error(&job->error));
    }
    kiln_jobs_push(&session->outbox, job);
}

void kiln_session_post(kiln_session *session, const kiln_event *event)
{
    kiln_event stamped = *event;
    stamped.time_ms = kiln_now_ms();
    if (!session->closed)
        kiln_events_push(&session->events, &stamped);
}

kiln_delivery kiln_peer_send_event(kiln_router *router, const kiln_peer *peer, const kiln_event *event,
                                   kiln_pixels_array *pixels)
{
    json_t *json = kiln_json_encode(kiln_event_layout, event, NULL);
    char *text = json_dumps(json, JSON_COMPACT | JSON_REAL_PRECISION(14));
    json_decref(json);
    const kiln_delivery delivery =
        text ? kiln_router_send(router, peer, KILN_MSG_EVENT, 0, (kiln_blob){ text, strlen(text) }, pixels)
             : KILN_PEER_FULL;
    free(text);
    return delivery;
}

static kiln_delivery flush_events(kiln_session *session, kiln_router *router)
{
    kiln_delivery delivery = KILN_SENT;
    for (const kiln_event *first; delivery == KILN_SENT && (first = kiln_events_first(&session->events));) {
        delivery = kiln_peer_send_event(router, &session->peer, first, NULL);
        if (delivery == KILN_SENT) {
            kiln_event sent = kiln_events_pop(&session->events);
            kiln_event_finish(&sent);
        }
    }
    return delivery;
}

static kiln_delivery send_reply(const kiln_session *session, kiln_router *router, kiln_request *request)
{
    if (request->event.size) {
        const kiln_blob event = { request->event.data, request->event.size };
        const kiln_delivery delivery =
            kiln_router_send(router, &session->peer, KILN_MSG_EVENT, 0, event, NULL);
        if (delivery != KILN_SENT)
            return delivery;
        request->event.size = 0;
    }
    const kiln_header *asked = &request->message.header;
    const kiln_message_type type = request->job.error.code         ? KILN_MSG_ERROR
                                   : asked->type == KILN_MSG_FRAME ? KILN_MSG_RESULT
                                                                   : KILN_MSG_DONE;
    const kiln_blob body = request->answer.size ? (kiln_blob){ request->answer.data, request->answer.size }
                                                : (kiln_blob){ "{}", 2 };
    return kiln_router_send(router, &session->peer, type, asked->request, body, &request->job.pixels);
}

void kiln_session_flush(kiln_session *session, kiln_router *router, kiln_jobs *spare)
{
    if (flush_events(session, router) == KILN_PEER_GONE)
        kiln_session_close(session, spare);
    while (session->outbox.first) {
        kiln_request *request = (kiln_request *)session->outbox.first;
        const kiln_delivery delivery = send_reply(session, router, request);
        if (delivery == KILN_PEER_GONE)
            kiln_session_close(session, spare);
        if (delivery != KILN_SENT)
            return;
        session->untaken[session->answered++ % KILN_CREDIT_REQUESTS] = request->cost;
        kiln_request_release(spare, (kiln_request *)kiln_jobs_pop(&session->outbox));
    }
}

void kiln_session_close(kiln_session *session, kiln_jobs *spare)
{
    kiln_jobs_join(&session->inbox, session->outbox);
    kiln_jobs_join(&session->inbox, session->kept);
    session->outbox = session->kept = (kiln_jobs){ 0 };
    for (kiln_job *job; (job = kiln_jobs_pop(&session->inbox));)
        kiln_request_release(spare, (kiln_request *)job);
    kiln_events_finish(&session->events);
    session->closed = true;
}

void kiln_session_release_resources(kiln_session *session)
{
    kiln_layer_destroy(session->layer);
    session->layer = NULL;
    kiln_array_finish(&session->waiting_overrides);
    kiln_targets_finish(session);
    kiln_store_release_all(&session->store);
}

void kiln_session_destroy(kiln_session *session)
{
    kiln_store_finish(&session->store);
    kiln_shared_memory_close(session->peer.shared);
    free(session);
}

void kiln_peer_refuse(kiln_router *router, const kiln_peer *peer, kiln_message_type type, uint32_t request,
                      const kiln_error *error)
{
    kiln_buffer body = { 0 };
    if (write_json(&body, kiln_json_from_error(error)))
        kiln_router_send(router, peer, type, request, (kiln_blob){ body.data, body.size }, NULL);
    kiln_buffer_finish(&body);
}
