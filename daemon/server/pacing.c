#include "pacing.h"
#include "clock.h"
#include "targets.h"
#include "window_target.h"

/* One for each end to work on. Two more could be in flight, but each adds a frame's time to any that follows.
 */
enum { FEW_FRAMES = 2, ACTIVE_MS = 2000 };

static double step_ms(const kiln_server *server, const kiln_session_target *target)
{
    const kiln_settings settings = kiln_settings_resolve(&server->settings, &target->resource->overrides);
    if (settings.maxfps > 0)
        return 1000 / (double)settings.maxfps;
    return target->window && settings.vsync ? 1000 / kiln_window_refresh_hz(target->window->window) : 0;
}

static double due_ms(const kiln_server *server, const kiln_request *frame)
{
    double latest_ms = -INFINITY;
    kiln_array_for_each(const kiln_submitted_view, view, &frame->submission.views) {
        const kiln_session_target *target = kiln_targets_find(frame->session, view->desc.target.id);
        latest_ms = fmax(latest_ms, kiln_pacer_due_ms(&target->pacer, step_ms(server, target)));
    }
    return latest_ms;
}

/* Whether it may want a frame drawn at any moment. */
static bool is_active(const kiln_session *session, double now_ms)
{
    return !session->closed && (session->mode == KILN_MODE_LATEST || session->windows ||
                                (session->frames && now_ms - session->rate.last_ms < ACTIVE_MS));
}

static bool has_too_many_pending(const kiln_server *server, const kiln_session *session, double now_ms)
{
    if (session->frames_pending < FEW_FRAMES)
        return false;
    kiln_array_for_each(kiln_session *const, other, &server->sessions)
        if (*other != session && is_active(*other, now_ms))
            return true;
    return session->mode == KILN_MODE_LATEST;
}

bool kiln_pacing_holds(kiln_server *server, const kiln_request *frame)
{
    const double now_ms = kiln_now_ms(), start_ms = due_ms(server, frame);
    if (start_ms > now_ms)
        server->wake_ms = fmin(server->wake_ms, start_ms);
    return start_ms > now_ms || has_too_many_pending(server, frame->session, now_ms);
}

void kiln_pacing_start(kiln_server *server, kiln_request *frame)
{
    const double now_ms = frame->job.timings.front_start_ms;
    kiln_array_for_each(const kiln_submitted_view, view, &frame->submission.views) {
        kiln_session_target *target = kiln_targets_find(frame->session, view->desc.target.id);
        if (target->paced_frame == server->frames + 1)
            continue; /* it has several views */
        target->paced_frame = server->frames + 1;
        kiln_pacer_start(&target->pacer, step_ms(server, target), now_ms);
    }
    frame->next_due_ms = due_ms(server, frame);
    kiln_rate_count(&frame->session->rate, now_ms);
}

static void answer_kept(kiln_session *session)
{
    for (kiln_job *job; (job = kiln_jobs_pop(&session->kept));)
        kiln_session_answer(session, (kiln_request *)job);
}

void kiln_pacing_answer(kiln_request *request)
{
    kiln_session *session = request->session;
    const kiln_job *job = &request->job;
    const uint32_t type = request->message.header.type;
    if (type == KILN_MSG_FRAME || type == KILN_MSG_SYNC)
        answer_kept(session);
    if (type == KILN_MSG_FRAME && !job->error.code && !job->images.count &&
        request->next_due_ms > kiln_now_ms())
        kiln_jobs_push(&session->kept, &request->job);
    else
        kiln_session_answer(session, request);
}

void kiln_pacing_release(kiln_server *server)
{
    server->wake_ms = INFINITY;
    kiln_array_for_each(kiln_session *, session, &server->sessions) {
        const kiln_request *kept = (kiln_request *)(*session)->kept.first;
        if (kept && kept->next_due_ms <= kiln_now_ms())
            answer_kept(*session);
        else if (kept)
            server->wake_ms = fmin(server->wake_ms, kept->next_due_ms);
    }
}
