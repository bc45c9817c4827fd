#include "pipeline.h"
#include "budget.h"
#include "clock.h"

#include <malloc.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    UNSHARED = 8,  /* past so many, another is opened only for a session that a slow frame holds up */
    KEPT_OPEN = 2, /* so that clients which come and go find their programs compiled */
    LEAST_PROGRAM_BYTES = 24 << 20, /* for those of a simple frame */
    SPARE_PROGRAMS = 16,
    PROGRAMS_A_MATERIAL = 12, /* for each of its passes, and what else a view may come to have */
    LAST_FRAMES_MS = 2000
};

/* NOLINTBEGIN(bugprone-macro-parentheses): a declaration */
#define EACH_PIPELINE(each, server)                                                                          \
    for (kiln_pipeline *const *slot_ = (server)->pipelines, *each;                                           \
         slot_ < (server)->pipelines + KILN_PIPELINES; slot_++)                                              \
        if ((each = *slot_))
/* NOLINTEND(bugprone-macro-parentheses) */

static void close_pipeline(kiln_server *server, kiln_pipeline *pipeline)
{
    server->pipelines[pipeline->queue.pipeline] = NULL;
    if (pipeline->worker)
        kiln_worker_destroy(pipeline->worker);
    kiln_frame_builder_destroy(pipeline->builder);
    kiln_array_finish(&pipeline->stage_layers);
    kiln_queue_finish(&pipeline->queue);
    free(pipeline);
}

/* NULL if there can be no more. */
static kiln_pipeline *open_pipeline(kiln_server *server, uint32_t most)
{
    uint32_t slot = 0;
    while (slot < most && server->pipelines[slot])
        slot++;
    kiln_pipeline *pipeline = slot < most ? calloc(1, sizeof *pipeline) : NULL;
    if (!pipeline)
        return NULL;
    server->pipelines[slot] = pipeline;
    kiln_queue_init(&pipeline->queue, &server->timeline, slot);
    if ((pipeline->builder = kiln_frame_builder_create(server->front)) &&
        (pipeline->worker = kiln_worker_create(server->back, &pipeline->queue)) &&
        (kiln_worker_set_threaded(pipeline->worker, true) ||
         (!slot && kiln_worker_set_threaded(pipeline->worker, false))))
        return pipeline;
    close_pipeline(server, pipeline);
    return NULL;
}

kiln_status kiln_pipelines_init(kiln_server *server, kiln_error *err)
{
    return open_pipeline(server, 1) ? KILN_OK : kiln_fail_memory(err);
}

static double slow_ms(kiln_server *server, const kiln_pipeline *pipeline)
{
    return kiln_timeline_slow_ms(&server->timeline, pipeline->queue.pipeline);
}

static bool is_idle(kiln_server *server, const kiln_pipeline *pipeline)
{
    return !pipeline->is_recording && isinf(slow_ms(server, pipeline));
}

bool kiln_pipelines_drain(kiln_server *server)
{
    const double end_ms = kiln_now_ms() + LAST_FRAMES_MS;
    EACH_PIPELINE(pipeline, server)
    while (!is_idle(server, pipeline)) {
        if (kiln_now_ms() > end_ms)
            return false;
        if (!kiln_pipelines_step(server))
            usleep(1000);
    }
    return true;
}

void kiln_pipelines_finish(kiln_server *server)
{
    for (size_t slot = KILN_PIPELINES; slot-- > 0;)
        if (server->pipelines[slot])
            close_pipeline(server, server->pipelines[slot]);
}

static size_t count_users(const kiln_server *server, const kiln_pipeline *pipeline)
{
    size_t users = 0;
    kiln_array_for_each(kiln_session *const, session, &server->sessions)
        users += (*session)->pipeline == pipeline && !(*session)->closed;
    return users;
}

/* The one with the fewest users of those that are not slow, unless a new one can be had. May be NULL. */
static kiln_pipeline *choose(kiln_server *server, uint32_t most)
{
    kiln_pipeline *best = NULL;
    size_t fewest = SIZE_MAX;
    EACH_PIPELINE(pipeline, server)
    {
        const size_t users = count_users(server, pipeline);
        if (users < fewest && !pipeline->is_recording && slow_ms(server, pipeline) > kiln_now_ms()) {
            best = pipeline;
            fewest = users;
        }
    }
    kiln_pipeline *opened = fewest ? open_pipeline(server, best ? most : KILN_PIPELINES) : NULL;
    return opened ? opened : best;
}

kiln_pipeline *kiln_pipeline_of(kiln_server *server, kiln_session *session)
{
    kiln_pipeline *own = session->pipeline;
    if (own && own->user == session->id)
        return own;
    const double held_ms = !own || own->is_recording ? -INFINITY : slow_ms(server, own);
    kiln_pipeline *chosen = held_ms <= kiln_now_ms() ? choose(server, UNSHARED) : NULL;
    if (held_ms > kiln_now_ms())
        server->wake_ms = fmin(server->wake_ms, held_ms);
    return session->pipeline = chosen ? chosen : own ? own : server->pipelines[0];
}

/* Without smp, the main thread does the work of a pipeline that has the device to itself. */
static bool needs_thread(const kiln_server *server, const kiln_pipeline *pipeline)
{
    if (server->settings.smp)
        return true;
    kiln_array_for_each(kiln_session *const, session, &server->sessions)
        if ((*session)->pipeline && (*session)->pipeline != pipeline && !(*session)->closed)
            return true;
    EACH_PIPELINE(other, server)
    if (other != pipeline && !kiln_worker_is_threaded(other->worker))
        return true;
    return false;
}

/* A worker changes threads only while it is idle, so that the main loop never waits for it. Returns whether
 * it is where it will stay. */
static bool place_worker(kiln_server *server, const kiln_pipeline *pipeline)
{
    const bool threaded = needs_thread(server, pipeline);
    if (threaded == kiln_worker_is_threaded(pipeline->worker))
        return true;
    if (!is_idle(server, pipeline))
        return false;
    if (!kiln_worker_set_threaded(pipeline->worker, threaded)) {
        if (server->settings.smp)
            fputs("kilnd: cannot start a thread, so smp is off\n", stderr);
        server->settings.smp = false;
        kiln_worker_set_threaded(pipeline->worker, false);
    }
    return true;
}

/* Nobody's frame is ever queued behind someone else's, which may turn out slow. */
kiln_frame *kiln_pipeline_acquire(kiln_server *server, kiln_session *session)
{
    kiln_pipeline *pipeline = session->pipeline;
    if ((pipeline->user != session->id && !is_idle(server, pipeline)) || !place_worker(server, pipeline))
        return NULL;
    pipeline->user = session->id;
    return kiln_queue_acquire(&pipeline->queue, server->settings.smp ? KILN_FRAMES : 1);
}

static kiln_program_quota quota_of(const kiln_server *server, const kiln_session *user)
{
    size_t materials = 0, pipelines = 0;
    kiln_array_for_each(kiln_session *const, session, &server->sessions)
        if ((*session)->pipeline == user->pipeline || (*session)->group == user->group)
            materials += (*session)->store.materials;
    EACH_PIPELINE(pipeline, server)
    pipelines++;
    return (kiln_program_quota){ KILN_MAX(kiln_budget_for_programs(server) / KILN_MAX(pipelines, 1),
                                          LEAST_PROGRAM_BYTES),
                                 SPARE_PROGRAMS + PROGRAMS_A_MATERIAL * materials };
}

void kiln_pipeline_submit(kiln_server *server, kiln_session *session, kiln_frame *frame)
{
    kiln_store_sweep(&session->store, frame);
    if (kiln_frame_is_empty(frame)) {
        kiln_frame_clear(frame); /* of what refused requests left, which would count against the next */
        return;
    }
    frame->order.group = session->group;
    frame->programs = quota_of(server, session);
    kiln_queue_submit(&session->pipeline->queue);
}

bool kiln_pipelines_step(kiln_server *server)
{
    bool busy = false;
    EACH_PIPELINE(pipeline, server)
    if (!kiln_worker_is_threaded(pipeline->worker) && !isinf(slow_ms(server, pipeline))) {
        kiln_worker_step(pipeline->worker);
        busy = true;
    }
    return busy;
}

/* Its arrays have grown to what its last session needed. */
static void vacate(kiln_server *server, kiln_pipeline *pipeline)
{
    kiln_frame_builder *fresh = kiln_frame_builder_create(server->front);
    if (fresh) {
        kiln_frame_builder_destroy(pipeline->builder);
        pipeline->builder = fresh;
    }
    kiln_queue_finish(&pipeline->queue);
    pipeline->user = 0;
    malloc_trim(0);
}

void kiln_pipelines_sweep(kiln_server *server)
{
    EACH_PIPELINE(pipeline, server)
    {
        bool is_needed = false;
        for (size_t i = 0; !is_needed && i < server->sessions.count; i++)
            is_needed = server->sessions.items[i]->pipeline == pipeline;
        if (!kiln_worker_is_threaded(pipeline->worker))
            place_worker(server, pipeline);
        if (is_needed || !is_idle(server, pipeline))
            continue;
        if (pipeline->queue.pipeline >= KEPT_OPEN)
            close_pipeline(server, pipeline);
        else if (pipeline->user)
            vacate(server, pipeline);
    }
}

kiln_worker_state kiln_pipelines_get_state(const kiln_server *server)
{
    kiln_worker_state all = { 0 };
    EACH_PIPELINE(pipeline, server)
    {
        const kiln_worker_state state = kiln_worker_get_state(pipeline->worker);
        all.programs += state.programs;

        if (state.running &&
            (!all.running || state.running->timings.front_start_ms < all.running->timings.front_start_ms))
            all.running = state.running;
    }
    return all;
}
