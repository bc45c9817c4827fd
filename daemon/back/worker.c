/* worker.c: takes one pipeline's frames through the device. */
#include "clock.h"
#include "fiber.h"
#include "gl/driver_lock.h"
#include "gl/in_flight.h"
#include "gl/loops.h"
#include "gl/mipmap.h"
#include "passes/passes.h"
#include "shared.h"

#include <malloc.h>
#include <math.h>
#include <stdlib.h>

enum {
    PATIENCE_NS = 500 * 1000, /* a fence cannot be waited for together with a new frame, so we take turns */
    NAP_MS = 5,               /* the main thread may be the one that waits for another pipeline */
    REST_MS = 1000
};

struct kiln_worker {
    kiln_back *back;
    kiln_context context;
    kiln_gl gl;
    kiln_queue *queue;
    pthread_t thread;
    kiln_fiber *fiber; /* that it runs on without one */
    bool threaded, is_halfway, is_ending, may_rest;

    kiln_in_flight in_flight[KILN_FRAMES_IN_FLIGHT];
    uint64_t issued, retired;

    /* Whose time is running, and since when. */
    kiln_job *charged;
    double since_ms, since_cpu_ms;

    atomic_size_t programs;
    kiln_job *_Atomic running;
};

/* Time on the CPU is the back end's own. The rest was spent waiting for the device, at a fence or, with a
 * software driver, inside any call that needs an earlier one's result. Returns who was charged before. */
static kiln_job *charge(kiln_worker *worker, kiln_job *job)
{
    kiln_job *before = worker->charged;
    if (job == before)
        return before;
    const double now_ms = kiln_now_ms(), cpu_ms = kiln_clock_ms(CLOCK_THREAD_CPUTIME_ID);
    if (before) {
        const double busy_ms = KILN_MIN(cpu_ms - worker->since_cpu_ms, now_ms - worker->since_ms);
        before->timings.back_ms += (float)busy_ms;
        before->timings.wait_ms += (float)(now_ms - worker->since_ms - busy_ms);
    }
    worker->charged = job;
    worker->since_ms = now_ms;
    worker->since_cpu_ms = cpu_ms;
    return before;
}

/* Delivers the jobs of the oldest frame in flight, if the device finishes it in time. */
static bool retire(kiln_worker *worker, uint64_t timeout_ns)
{
    kiln_gl *gl = &worker->gl;
    kiln_in_flight *in_flight = &worker->in_flight[worker->retired % KILN_FRAMES_IN_FLIGHT];
    if (worker->retired == worker->issued || (!timeout_ns && !kiln_in_flight_is_done(in_flight, 0)))
        return false;
    kiln_job *interrupted = charge(worker, in_flight->drawing);
    const bool done = kiln_in_flight_is_done(in_flight, timeout_ns);
    if (done && in_flight->drawing) {
        kiln_loops_conclude(&in_flight->loops, &in_flight->drawing->error);
        kiln_in_flight_read_back(in_flight, gl);
    }
    charge(worker, interrupted);
    if (!done)
        return false;
    glDeleteSync(in_flight->fence);
    if (in_flight->drawing)
        in_flight->drawing->timings.done_ms = kiln_now_ms();
    const bool lost = glGetGraphicsResetStatus() != GL_NO_ERROR;
    for (kiln_job *job = in_flight->jobs.first; lost && job; job = job->next)
        kiln_error_format(&job->error, KILN_ERR_DEVICE, "the OpenGL context is lost");
    worker->retired++;
    kiln_watch_retired(gl->watch, worker->retired == worker->issued && !gl->frame, lost);
    kiln_timeline_deliver(gl->timeline, in_flight->order, in_flight->jobs);
    kiln_objects_reap(gl);
    return true;
}

/* Gives the frame up if it is no longer wanted, and waits for any that overtake it. */
static void give_way(kiln_worker *worker)
{
    kiln_gl *gl = &worker->gl;
    kiln_pieces_set_alone(&gl->pieces,
                          worker->back->workers == 1 && gl->view && !gl->view->settings.preemptible);
    if (gl->error->code || kiln_watch_progress(gl->watch, gl->error))
        return;
    if (*gl->frame->jobs.first->unwanted)
        kiln_error_format(gl->error, KILN_ERR_DISCONNECTED, "its client has gone");
    else if (gl->view && gl->view->settings.preemptible && kiln_timeline_has_later(gl->timeline, gl->order))
        kiln_error_format(gl->error, KILN_ERR_BUSY, "the frame is preemptible, and gave way to other work");
    for (uint64_t last = 0;
         !gl->error->code && kiln_timeline_give_way(gl->timeline, gl->order, &last, NAP_MS);)
        kiln_fiber_yield();
}

/* Between pieces of a frame: lets all else go on. */
static void pause_frame(void *context)
{
    kiln_worker *worker = context;
    kiln_gl *gl = &worker->gl;
    kiln_gl_check(gl->error);
    retire(worker, 0); /* the frame before is usually done by now, and should not wait for this one */
    kiln_driver_unlock();
    kiln_fiber_share();
    give_way(worker);
    kiln_driver_lock();
}

/* Those that it waits for may be waiting for its own frames in flight. */
static void wait_for_turn(kiln_worker *worker, kiln_frame_order order)
{
    for (double ms = 0; kiln_timeline_wait_for_turn(worker->gl.timeline, order, ms); ms = NAP_MS) {
        kiln_driver_lock();
        while (retire(worker, UINT64_MAX))
            continue;
        kiln_driver_unlock();
        kiln_fiber_yield();
    }
}

static void apply_ops(kiln_gl *gl, const kiln_frame *frame, bool shared)
{
    gl->order.ticket = frame->order.ticket;
    kiln_array_for_each(const kiln_op, op, &frame->ops) {
        gl->error = &op->job->error;
        if (kiln_op_is_shared(op) == shared)
            kiln_object_apply(gl, frame, op);
        else if (op->type == KILN_OP_TEXTURE_WRITE)
            kiln_object_refresh_on_arrival(gl, op);
    }
    gl->order.ticket = gl->frame->order.ticket;
}

/* A frame that it overtakes may be queued behind a slow one, and yet have resources that this one shows. */
static void apply_shared_ops(kiln_gl *gl)
{
    for (const kiln_frame *frame = NULL; (frame = kiln_timeline_next_ops(gl->timeline, gl->order, frame));) {
        apply_ops(gl, frame, true);
        if (frame == gl->frame)
            glFlush();
        else
            glFinish();
    }
}

static void run_passes(kiln_worker *worker, kiln_in_flight *in_flight)
{
    kiln_gl *gl = &worker->gl;
    kiln_job *job = in_flight->drawing;
    gl->error = &job->error;
    kiln_pool_age(&gl->pool);
    kiln_in_flight_begin(in_flight, gl);
    const uint32_t built = gl->programs.built_count;
    job->passes = gl->frame->passes.count;
    worker->running = job;
    do
        kiln_passes_run(gl);
    while (kiln_loops_retry(gl));
    worker->running = NULL;
    job->timings.compiled = gl->programs.built_count - built;
    kiln_gl_check(gl->error);
}

/* Mesa holds on to what its last draw used, deleted or not, so we make one more that uses next to nothing. */
static void give_back_memory(kiln_gl *gl)
{
    if (gl->device.software) {
        kiln_error ignored = { 0 };
        gl->error = &ignored;
        const kiln_gl_image speck = kiln_gl_image_create((kiln_image_shape){ GL_RGBA16F, 2, 2, .levels = 2 });
        kiln_mipmaps_draw(gl, speck, 0, NULL);
        glDeleteTextures(1, &speck.texture);
        glFinish();
        gl->error = NULL;
    }
    malloc_trim(0);
}

static void clear_up(kiln_gl *gl, const kiln_frame *frame)
{
    gl->issued.ticket = frame->order.ticket;
    gl->view = NULL;
    gl->pieces.pause = NULL;
    if (frame->deletes.count) {
        kiln_gl_unbind(gl);
        kiln_array_for_each(const uint32_t, id, &frame->deletes)
            kiln_object_delete(gl, *id);
        kiln_objects_reap(gl);
        kiln_pool_trim(&gl->pool);
    }
    if (kiln_programs_evict(&gl->programs) || frame->trim)
        give_back_memory(gl);
}

static kiln_in_flight *next_in_flight(kiln_worker *worker)
{
    while (worker->issued - worker->retired == KILN_FRAMES_IN_FLIGHT)
        retire(worker, UINT64_MAX);
    if (worker->issued == worker->retired) {
        worker->issued = worker->retired = 0;
        kiln_in_flight_idle(&worker->in_flight[1]);
    }
    return &worker->in_flight[worker->issued % KILN_FRAMES_IN_FLIGHT];
}

static void issue(kiln_worker *worker, const kiln_frame *frame)
{
    kiln_gl *gl = &worker->gl;
    kiln_in_flight *in_flight = next_in_flight(worker);
    in_flight->order = gl->order = frame->order;
    in_flight->jobs = frame->jobs;
    in_flight->drawing = frame->drawing;
    gl->frame = frame;
    kiln_watch_begin(gl->watch, frame->jobs);
    kiln_programs_begin_frame(&gl->programs, frame);
    const double start_ms = kiln_now_ms();
    charge(worker, frame->drawing);

    apply_shared_ops(gl);
    kiln_pieces_begin(&gl->pieces, pause_frame, worker);
    apply_ops(gl, frame, false);
    if (frame->passes.count)
        run_passes(worker, in_flight);
    kiln_in_flight_end(in_flight);
    clear_up(gl, frame);

    charge(worker, NULL);
    if (frame->drawing) {
        frame->drawing->timings.back_start_ms = start_ms;
        frame->drawing->timings.back_end_ms = kiln_now_ms();
    }
    worker->programs = kiln_programs_count(&gl->programs);

    worker->may_rest = frame->trim || worker->back->workers > 1;
    worker->issued++;
    gl->frame = NULL;
}

/* Gives back the memory that its frames were drawn in, when others could use it or the scene has gone. */
static void rest(kiln_worker *worker)
{
    worker->may_rest = false;
    kiln_gl_unbind(&worker->gl);
    kiln_pool_finish(&worker->gl.pool);
    for (size_t i = 0; i < KILN_FRAMES_IN_FLIGHT; i++)
        kiln_in_flight_finish(&worker->in_flight[i]);
    malloc_trim(0);
}

static void step(void *context)
{
    kiln_worker *worker = context;
    const bool may_sleep = worker->threaded && worker->retired == worker->issued;
    const bool may_rest = may_sleep && worker->may_rest;
    kiln_frame *frame = kiln_queue_take(worker->queue, may_rest ? REST_MS : may_sleep ? INFINITY : 0);
    if (frame)
        wait_for_turn(worker, frame->order);
    kiln_driver_lock();
    retire(worker, 0);
    if (frame) {
        issue(worker, frame);
        kiln_queue_release(worker->queue, frame);
    } else if (may_rest) {
        rest(worker);
    }
    for (uint64_t timeout_ns = frame ? 0 : PATIENCE_NS; retire(worker, timeout_ns);)
        timeout_ns = 0;
    kiln_driver_unlock();
}

static void hold(kiln_worker *worker)
{
    kiln_driver_lock();
    kiln_context_hold(&worker->context, true);
    if (!worker->gl.framebuffer)
        kiln_gl_init(&worker->gl);
    kiln_driver_unlock();
}

static void let_go(kiln_worker *worker)
{
    kiln_driver_lock();
    if (worker->is_ending) {
        rest(worker);
        kiln_gl_finish(&worker->gl);
    }
    kiln_context_hold(&worker->context, false);
    kiln_driver_unlock();
}

void kiln_worker_step(kiln_worker *worker)
{
    worker->is_halfway = !(worker->is_halfway ? kiln_fiber_resume(worker->fiber)
                                              : kiln_fiber_start(worker->fiber, step, worker));
}

static void *run(void *argument)
{
    kiln_worker *worker = argument;
    pthread_setname_np(pthread_self(), "kilnd-back");
    hold(worker);
    while (!kiln_queue_is_closed(worker->queue))
        step(worker);
    let_go(worker);
    return NULL;
}

static void end_thread(kiln_worker *worker)
{
    kiln_queue_set_closed(worker->queue, true);
    pthread_join(worker->thread, NULL);
    kiln_queue_set_closed(worker->queue, false);
    worker->threaded = false;
}

bool kiln_worker_set_threaded(kiln_worker *worker, bool threaded)
{
    if (worker->threaded && !threaded)
        end_thread(worker);
    if (!threaded) {
        hold(worker);
    } else if (!worker->threaded) {
        if (kiln_context_is_held(&worker->context))
            let_go(worker);
        worker->threaded = true;
        if (pthread_create(&worker->thread, NULL, run, worker))
            worker->threaded = false;
    }
    return worker->threaded == threaded;
}

bool kiln_worker_is_threaded(const kiln_worker *worker)
{
    return worker->threaded;
}

kiln_worker_state kiln_worker_get_state(const kiln_worker *worker)
{
    return (kiln_worker_state){ worker->programs, worker->running };
}

static void free_worker(kiln_worker *worker)
{
    kiln_rasteriser_destroy(worker->gl.rasteriser);
    kiln_fiber_destroy(worker->fiber);
    free(worker);
}

kiln_worker *kiln_worker_create(kiln_back *back, kiln_queue *queue)
{
    kiln_worker *worker = calloc(1, sizeof *worker);
    if (!worker)
        return NULL;
    kiln_watch *watch = &back->watchdog->watches[queue->pipeline];
    worker->back = back;
    worker->queue = queue;
    worker->context = back->context;
    worker->fiber = kiln_fiber_create();
    worker->gl = (kiln_gl){ .device = back->device,
                            .programs = { &back->sources, watch, .software = back->device.software },
                            .objects = &back->objects,
                            .pixels = back->pixels,
                            .timeline = queue->timeline,
                            .watch = watch,
                            .issued.pipeline = queue->pipeline,
                            .pieces = kiln_pieces_for(&back->device),
                            .rasteriser = kiln_rasteriser_create(back->device.threads) };
    if (!worker->fiber || !worker->gl.rasteriser ||
        (queue->pipeline && !kiln_context_init_shared(&worker->context, &back->context))) {
        free_worker(worker);
        return NULL;
    }
    back->workers++;
    return worker;
}

void kiln_worker_destroy(kiln_worker *worker)
{
    worker->is_ending = true;
    if (worker->threaded)
        end_thread(worker);
    else if (kiln_context_is_held(&worker->context))
        let_go(worker);
    if (worker->queue->pipeline)
        kiln_context_finish_shared(&worker->context);
    worker->back->workers--;
    free_worker(worker);
}
