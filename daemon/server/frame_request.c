/* frame_request.c: a client's frame, from the front of its inbox until it is accepted or refused. */
#include "budget.h"
#include "clock.h"
#include "pacing.h"
#include "pipeline.h"
#include "settings_watch.h"
#include "stage.h"

static bool is_replaced(const kiln_request *request)
{
    bool is_next = true;
    for (const kiln_job *job = request->job.next; job; job = job->next) {
        const kiln_request *later = (const kiln_request *)job;
        if (later->message.header.type != KILN_MSG_FRAME || job->error.code)
            continue;
        if (kiln_submission_is_replaced(&request->submission, &later->submission, is_next))
            return true;
        is_next = false;
    }
    return false;
}

void kiln_frame_request_prepare(kiln_request *request)
{
    kiln_job *job = &request->job;
    if (job->error.code || job->timings.dropped ||
        kiln_submission_check(&request->submission, &request->session->store, &job->error))
        return;
    job->timings.dropped = request->session->mode == KILN_MODE_LATEST && is_replaced(request);
    if (job->timings.dropped)
        kiln_submission_drop(&request->submission);
}

/* With smp, a client that waits for each frame leaves the back end idle. Its cores then help the front end.
 */
static kiln_thread_pool *idle_helpers(kiln_server *server)
{
    return server->settings.smp && server->helpers.worker_count && kiln_timeline_is_empty(&server->timeline)
               ? &server->helpers
               : NULL;
}

/* All that can refuse the frame. */
static kiln_status record(kiln_server *server, kiln_request *request, const kiln_frame_request *work,
                          kiln_error *err)
{
    kiln_budget budget;
    kiln_budget_open(&budget, server, request);
    KILN_TRY(kiln_budget_close(&budget, kiln_front_record(work, err), err));
    KILN_TRY(kiln_budget_admit_passes(&budget, work->frame, err));
    return kiln_settings_watch_report(server, request, err);
}

/* All that an accepted frame changes. */
static void commit(kiln_server *server, kiln_request *request, const kiln_frame_request *work)
{
    kiln_session *session = request->session;
    const kiln_credit images = { .bytes = kiln_submission_returned_bytes(&request->submission) };
    const bool had_layer = session->layer, showed = had_layer && !kiln_layer_is_empty(session->layer);
    kiln_front_commit(work, &session->layer);
    if (work->stage && kiln_submission_is_staged(work->submission))
        kiln_stage_announce_layer(server, session, had_layer, showed);
    kiln_pacing_start(server, request);
    kiln_credit_spend(&request->cost, &images);
    kiln_credit_spend(&session->spent, &images);
    kiln_message_finish(&request->message); /* the frame has all that it needs of it */
    session->drawing_bytes = kiln_frame_image_bytes(work->frame);
    session->frames++;
    server->frames++;
}

kiln_status kiln_frame_request_serve(kiln_server *server, kiln_request *request, kiln_frame *frame,
                                     kiln_error *err)
{
    kiln_session *session = request->session;
    kiln_timings *timings = &request->job.timings;
    timings->front_start_ms = kiln_now_ms();
    timings->smp = server->settings.smp;
    session->dropped += timings->dropped;
    server->dropped += timings->dropped;
    if (timings->dropped)
        return KILN_OK;

    const kiln_settings settings = server->settings; /* which may change while this yields */
    kiln_frame_request work = { session->pipeline->builder,
                                &session->store,
                                &request->submission,
                                NULL,
                                &settings,
                                frame,
                                &request->job,
                                idle_helpers(server) };
    KILN_TRY(kiln_submission_check_limits(work.submission, work.store, err));
    KILN_TRY(kiln_stage_list_layers(server, session, &work.stage, err));
    const kiln_status status = record(server, request, &work, err);
    if (status) {
        kiln_front_abandon(&work);
        return status;
    }
    commit(server, request, &work);
    timings->front_ms = (float)(kiln_now_ms() - timings->front_start_ms + session->changes_ms);
    session->changes_ms = 0;
    return KILN_OK;
}
