#include "back.h"
#include "clock.h"
#include "gl/context.h"
#include "gl/in_flight.h"
#include "gl/mipmap.h"
#include "passes/passes.h"

#include <malloc.h>
#include <stdatomic.h>
#include <stdlib.h>
#ifdef KILN_LEAK_CHECK
#include <sanitizer/lsan_interface.h>

/* fontconfig is still in use at our leak check, and holds its memory by offsets, which look like no hold. */
KILN_API const char *__lsan_default_suppressions(void) /* NOLINT(bugprone-reserved-identifier) */
{
    return "leak:libfontconfig";
}
#endif

/* A fence cannot be waited for together with anything else, so a new frame is looked for this often. */
enum { FRAMES_IN_FLIGHT = 2, PATIENCE_NS = 500 * 1000 };
_Static_assert(FRAMES_IN_FLIGHT <= KILN_LENGTH(((kiln_watchdog *)0)->frames),
               "the watchdog has a place for each");

struct kiln_back {
    kiln_context context;
    kiln_gl gl;
    kiln_queue *queue;
    kiln_pixel_pool *pixels;
    kiln_watchdog *watchdog;
    pthread_t thread;
    bool threaded;

    kiln_in_flight in_flight[FRAMES_IN_FLIGHT];
    uint64_t issued, retired;

    /* Whose time is running, and since when. */
    kiln_job *charged;
    double since_ms, since_cpu_ms;

    atomic_size_t objects, programs;
    kiln_job *_Atomic running; /* the job whose passes are being run */
};

/* Time on the CPU is the back end's own. The rest was spent waiting for the device, at a fence or, with a
 * software driver, inside any call that needs an earlier one's result. Returns who was charged before. */
static kiln_job *charge(kiln_back *back, kiln_job *job)
{
    kiln_job *before = back->charged;
    if (job == before)
        return before;
    const double now_ms = kiln_now_ms(), cpu_ms = kiln_clock_ms(CLOCK_THREAD_CPUTIME_ID);
    if (before) {
        const double busy_ms = KILN_MIN(cpu_ms - back->since_cpu_ms, now_ms - back->since_ms);
        before->timings.back_ms += (float)busy_ms;
        before->timings.wait_ms += (float)(now_ms - back->since_ms - busy_ms);
    }
    back->charged = job;
    back->since_ms = now_ms;
    back->since_cpu_ms = cpu_ms;
    return before;
}

/* Delivers the jobs of the oldest frame in flight, if the device finishes it in time. */
static bool retire(kiln_back *back, uint64_t timeout_ns)
{
    kiln_in_flight *in_flight = &back->in_flight[back->retired % FRAMES_IN_FLIGHT];
    if (back->retired == back->issued || (!timeout_ns && !kiln_in_flight_is_done(in_flight, 0)))
        return false;
    kiln_job *interrupted = charge(back, in_flight->drawing);
    const bool done = kiln_in_flight_is_done(in_flight, timeout_ns);
    if (done)
        kiln_in_flight_read_back(in_flight, &back->gl, back->pixels);
    charge(back, interrupted);
    if (!done)
        return false;
    if (in_flight->drawing)
        in_flight->drawing->timings.done_ms = kiln_now_ms();
    const bool lost = glGetGraphicsResetStatus() != GL_NO_ERROR;
    for (kiln_job *job = in_flight->jobs.first; lost && job; job = job->next)
        kiln_error_format(&job->error, KILN_ERR_DEVICE, "the OpenGL context is lost");
    kiln_watchdog_retired(back->watchdog, lost);
    back->retired++;
    kiln_queue_deliver(back->queue, in_flight->jobs);
    return true;
}

static void between_passes(void *context)
{
    kiln_back *back = context;
    retire(back, 0); /* the frame before is usually done by now, and should not wait for this one */
    if (back->gl.view->settings.preemptible && !back->gl.error->code && kiln_queue_has_waiting(back->queue))
        kiln_error_format(back->gl.error, KILN_ERR_BUSY,
                          "the frame is preemptible, and gave way to other work");
}

static void run_passes(kiln_back *back, kiln_in_flight *in_flight)
{
    kiln_gl *gl = &back->gl;
    gl->error = &in_flight->drawing->error;
    kiln_pool_age(&gl->pool);
    kiln_in_flight_begin(in_flight, gl);
    const uint32_t built = gl->programs.built_count;
    in_flight->drawing->passes = gl->frame->passes.count;
    back->running = in_flight->drawing;
    kiln_passes_run(gl, between_passes, back);
    back->running = NULL;
    in_flight->drawing->timings.compiled = gl->programs.built_count - built;
    kiln_in_flight_end(in_flight);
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

static void issue(kiln_back *back, const kiln_frame *frame)
{
    kiln_gl *gl = &back->gl;
    while (back->issued - back->retired == FRAMES_IN_FLIGHT)
        retire(back, UINT64_MAX);
    if (back->issued == back->retired) {
        back->issued = back->retired = 0;
        kiln_in_flight_idle(&back->in_flight[1]);
    }
    kiln_in_flight *in_flight = &back->in_flight[back->issued % FRAMES_IN_FLIGHT];
    kiln_watchdog_begin(back->watchdog, frame->jobs);
    in_flight->jobs = frame->jobs;
    in_flight->drawing = frame->drawing;
    gl->frame = frame;
    gl->programs.generation += kiln_sources_changed(&gl->programs.sources);

    const double start_ms = kiln_now_ms();
    charge(back, frame->drawing);
    kiln_array_for_each(const kiln_op, op, &frame->ops) {
        gl->error = &op->job->error;
        kiln_object_apply(gl, op);
    }
    if (frame->passes.count)
        run_passes(back, in_flight);
    if (frame->deletes.count) {
        kiln_gl_unbind(gl);
        kiln_array_for_each(const uint32_t, id, &frame->deletes)
            kiln_object_delete(gl, *id);
        kiln_pool_trim(&gl->pool);
    }
    if (frame->trim)
        give_back_memory(gl);
    charge(back, NULL);

    if (frame->drawing) {
        frame->drawing->timings.back_start_ms = start_ms;
        frame->drawing->timings.back_end_ms = kiln_now_ms();
    }
    atomic_store(&back->objects, gl->object_count);
    atomic_store(&back->programs, kiln_programs_count(&gl->programs));
    kiln_watchdog_issued(back->watchdog);
    back->issued++;
}

/* Returns whether there was anything to do. */
static bool step(kiln_back *back, bool may_sleep)
{
    const bool any_in_flight = back->retired < back->issued;
    retire(back, 0);
    kiln_frame *frame = kiln_queue_take(back->queue, may_sleep && !any_in_flight);
    if (frame) {
        issue(back, frame);
        kiln_queue_release(back->queue, frame);
    }
    for (uint64_t timeout_ns = frame ? 0 : PATIENCE_NS; retire(back, timeout_ns);)
        timeout_ns = 0;
    return frame || any_in_flight;
}

bool kiln_back_step(kiln_back *back)
{
    step(back, false);
    return back->retired < back->issued;
}

static void *run(void *argument)
{
    kiln_back *back = argument;
    pthread_setname_np(pthread_self(), "kilnd-back");
    kiln_context_hold(&back->context, true);
    while (step(back, true))
        continue;
    kiln_context_hold(&back->context, false);
    return NULL;
}

bool kiln_back_set_threaded(kiln_back *back, bool threaded)
{
    if (threaded == back->threaded)
        return true;
    if (threaded) {
        kiln_context_hold(&back->context, false);
        back->threaded = pthread_create(&back->thread, NULL, run, back) == 0;
    } else {
        kiln_queue_set_closed(back->queue, true);
        pthread_join(back->thread, NULL);
        kiln_queue_set_closed(back->queue, false);
        back->threaded = false;
    }
    if (!back->threaded)
        kiln_context_hold(&back->context, true);
    return back->threaded == threaded;
}

kiln_status kiln_back_create(const kiln_settings *settings, kiln_queue *queue, kiln_pixel_pool *pixels,
                             kiln_watchdog *watchdog, kiln_back **out, kiln_error *err)
{
    kiln_back *back = calloc(1, sizeof *back);
    /* The first object stands for every id that has none. */
    kiln_status status = back && kiln_array_push(&back->gl.objects) ? KILN_OK : kiln_fail_memory(err);
    if (!status)
        status = kiln_sources_init(&back->gl.programs.sources, settings->shader_folder, err);
    if (!status)
        status = kiln_context_init(&back->context, settings, &back->gl.device, err);
    if (!status && !kiln_gl_init(&back->gl))
        status = kiln_fail_memory(err);
    *out = status ? NULL : back;
    if (status) {
        kiln_back_destroy(back);
        return status;
    }
    back->queue = queue;
    back->pixels = pixels;
    back->watchdog = back->gl.programs.watchdog = watchdog;
    return KILN_OK;
}

void kiln_back_destroy(kiln_back *back)
{
    if (!back)
        return;
    if (back->context.context) {
        kiln_back_set_threaded(back, false);
        while (back->queue && step(back, false))
            continue;
        for (uint32_t id = 0; id < back->gl.objects.count; id++)
            kiln_object_delete(&back->gl, id);
        kiln_gl_finish(&back->gl);
    }
    for (size_t i = 0; i < FRAMES_IN_FLIGHT; i++)
        kiln_in_flight_finish(&back->in_flight[i]);
    kiln_array_finish(&back->gl.objects);
    kiln_sources_finish(&back->gl.programs.sources);
#ifdef KILN_LEAK_CHECK
    /* Now, not at exit: once the driver is unloaded, what it holds on purpose looks leaked. */
    __lsan_do_leak_check();
#endif
    kiln_context_finish(&back->context);
    free(back);
}

const kiln_device *kiln_back_device(const kiln_back *back)
{
    return &back->gl.device;
}

kiln_back_counts kiln_back_get_counts(const kiln_back *back)
{
    return (kiln_back_counts){ atomic_load(&back->objects), atomic_load(&back->programs) };
}

const kiln_job *kiln_back_get_running(const kiln_back *back)
{
    return back->running;
}

bool kiln_back_is_threaded(const kiln_back *back)
{
    return back->threaded;
}
