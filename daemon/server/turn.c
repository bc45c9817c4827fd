#include "turn.h"
#include "budget.h"
#include "clipboard.h"
#include "fiber.h"
#include "pacing.h"
#include "pipeline.h"

#include <stdlib.h>

/* A turn ends with a frame, or after this much has been uploaded or created. */
enum { TURN_BYTES = 4 << 20 };

typedef struct kiln_turn {
    kiln_server *server;
    kiln_session *session;
    kiln_frame *frame;
    kiln_fiber *fiber;
} turn;

bool kiln_session_is_ready(kiln_server *server, kiln_session *session)
{
    kiln_request *request = (kiln_request *)session->inbox.first;
    if (!request || session->is_held)
        return false;
    if (request->message.header.type == KILN_MSG_CLIPBOARD_GET)
        return !kiln_clipboard_holds(server, request);
    if (request->message.header.type != KILN_MSG_FRAME)
        return true;
    if (session->environments_pending)
        return false;
    kiln_frame_request_prepare(request);
    session->waits_for_memory = false;
    return request->job.error.code || request->job.timings.dropped ||
           (!kiln_pacing_holds(server, request) && !kiln_budget_holds(server, request));
}

bool kiln_group_has_turn(const kiln_server *server, uint64_t group)
{
    kiln_array_for_each(turn *const, each, &server->turns)
        if ((*each)->session->group == group)
            return true;
    return false;
}

static void pass_on(kiln_server *server, kiln_request *request, kiln_frame *frame)
{
    kiln_session *session = request->session;
    if (frame) {
        kiln_jobs_push(&frame->jobs, &request->job);
        session->pending++;
        session->frames_pending += request->message.header.type == KILN_MSG_FRAME;
    } else if (session->closed) {
        kiln_request_release(&server->spare, request);
    } else {
        kiln_session_answer(session, request);
    }
}

static void serve_requests(void *context)
{
    const turn *t = context;
    kiln_server *server = t->server;
    kiln_session *session = t->session;
    kiln_frame *frame = t->frame;
    const bool smp = server->settings.smp;
    /* An environment is made after its frame's other ops, and so must be the last. */
    bool is_full = !frame;
    for (size_t bytes = 0; bytes < TURN_BYTES && kiln_session_is_ready(server, session);) {
        kiln_request *request = (kiln_request *)session->inbox.first;
        const uint32_t type = request->message.header.type;
        if (kiln_request_needs_frame(request) && (is_full || server->settings.smp != smp))
            break;
        kiln_jobs_pop(&session->inbox);
        session->waiting--;
        const size_t held = session->store.bytes;
        bytes += type == KILN_MSG_FRAME ? 0 : request->message.bytes;
        const bool goes_on = kiln_request_serve(server, request, frame);
        bytes += KILN_MAX(session->store.bytes, held) - held;
        is_full = is_full || frame->drawing || type == KILN_MSG_ENVIRONMENT;
        pass_on(server, request, goes_on ? frame : NULL);
        kiln_fiber_share();
    }
}

static void destroy(turn *t)
{
    if (t)
        kiln_fiber_destroy(t->fiber);
    free(t);
}

/* NULL if memory runs out. */
static turn *acquire(kiln_server *server)
{
    if (!kiln_array_reserve(&server->turns, 1))
        return NULL;
    turn *t = server->spare_turn;
    server->spare_turn = NULL;
    if (t || ((t = calloc(1, sizeof *t)) && (t->fiber = kiln_fiber_create())))
        return t;
    destroy(t);
    return NULL;
}

static void conclude(turn *t, bool is_over)
{
    kiln_server *server = t->server;
    if (t->frame)
        t->session->pipeline->is_recording = !is_over;
    if (!is_over) {
        kiln_array_append(&server->turns, &t, 1);
        return;
    }
    if (t->frame)
        kiln_pipeline_submit(server, t->session, t->frame);
    if (t->fiber) {
        destroy(server->spare_turn);
        server->spare_turn = t;
    }
}

void kiln_turn_take(kiln_server *server, kiln_session *session, kiln_frame *frame)
{
    turn *t = acquire(server);
    if (!t) {
        turn whole = { server, session, frame, NULL };
        serve_requests(&whole);
        conclude(&whole, true);
        return;
    }
    *t = (turn){ server, session, frame, t->fiber };
    conclude(t, kiln_fiber_start(t->fiber, serve_requests, t));
}

bool kiln_turns_resume(kiln_server *server)
{
    if (!server->turns.count)
        return false;
    turn *t = server->turns.items[0];
    kiln_array_remove(&server->turns, server->turns.items, 1);
    conclude(t, kiln_fiber_resume(t->fiber));
    return true;
}

void kiln_turns_finish(kiln_server *server)
{
    while (kiln_turns_resume(server))
        continue;
    destroy(server->spare_turn);
    kiln_array_finish(&server->turns);
}
