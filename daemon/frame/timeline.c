#include "timeline.h"
#include "clock.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

enum { YOUNG_MS = 1000 };

/* NOLINTBEGIN(bugprone-macro-parentheses): a declaration */
#define EACH_FRAME(each, timeline)                                                                           \
    for (kiln_unfinished_frame *each = (timeline)->frames; each < (timeline)->frames + (timeline)->count;    \
         each++)
/* NOLINTEND(bugprone-macro-parentheses) */

kiln_status kiln_timeline_init(kiln_timeline *timeline, kiln_error *err)
{
    *timeline = (kiln_timeline){ .lock = PTHREAD_MUTEX_INITIALIZER,
                                 .changed = PTHREAD_COND_INITIALIZER,
                                 .wake_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK) };
    if (timeline->wake_fd < 0)
        return kiln_fail(err, KILN_ERR_MEMORY, "cannot make an eventfd: %s", strerror(errno));
    return KILN_OK;
}

void kiln_timeline_finish(kiln_timeline *timeline)
{
    if (timeline->wake_fd > 0)
        close(timeline->wake_fd);
}

static double began_ms(kiln_timeline *timeline, uint32_t pipeline)
{
    EACH_FRAME(each, timeline)
    if (each->order.pipeline == pipeline)
        return each->began_ms;
    return INFINITY;
}

void kiln_timeline_add(kiln_timeline *timeline, kiln_frame *frame)
{
    pthread_mutex_lock(&timeline->lock);
    frame->order.ticket = ++timeline->tickets;
    const kiln_unfinished_frame added = { frame->order, frame->ops.count ? frame : NULL, false,
                                          fmin(began_ms(timeline, frame->order.pipeline), kiln_now_ms()) };
    timeline->frames[timeline->count++] = added;
    pthread_mutex_unlock(&timeline->lock);
}

kiln_jobs kiln_timeline_collect(kiln_timeline *timeline)
{
    eventfd_t ignored;
    eventfd_read(timeline->wake_fd, &ignored);
    pthread_mutex_lock(&timeline->lock);
    const kiln_jobs jobs = timeline->finished;
    timeline->finished = (kiln_jobs){ 0 };
    pthread_mutex_unlock(&timeline->lock);
    return jobs;
}

bool kiln_timeline_is_empty(kiln_timeline *timeline)
{
    pthread_mutex_lock(&timeline->lock);
    const bool is_empty = !timeline->count;
    pthread_mutex_unlock(&timeline->lock);
    return is_empty;
}

double kiln_timeline_slow_ms(kiln_timeline *timeline, uint32_t pipeline)
{
    pthread_mutex_lock(&timeline->lock);
    const double slow_ms = began_ms(timeline, pipeline) + KILN_SLOW_MS;
    pthread_mutex_unlock(&timeline->lock);
    return slow_ms;
}

/* Unlocks the timeline, after a sleep if that is wanted. */
static bool leave(kiln_timeline *timeline, bool sleeps, double most_ms)
{
    if (sleeps && most_ms > 0) {
        const struct timespec until = kiln_timespec_in(most_ms);
        pthread_cond_clockwait(&timeline->changed, &timeline->lock, CLOCK_MONOTONIC, &until);
    }
    pthread_mutex_unlock(&timeline->lock);
    return sleeps;
}

bool kiln_timeline_wait_for_turn(kiln_timeline *timeline, kiln_frame_order order, double most_ms)
{
    bool waits = false;
    pthread_mutex_lock(&timeline->lock);
    EACH_FRAME(each, timeline)
    waits |= each->order.group == order.group && each->order.ticket < order.ticket &&
             each->order.pipeline != order.pipeline && kiln_now_ms() - each->began_ms < KILN_SLOW_MS;
    return leave(timeline, waits, most_ms);
}

/* Of two frames, at most one is much the younger. And none waits its turn behind a slow one. So no two wait
 * for each other. */
bool kiln_timeline_give_way(kiln_timeline *timeline, kiln_frame_order order, uint64_t *last, double most_ms)
{
    bool waits = false;
    pthread_mutex_lock(&timeline->lock);
    const double now_ms = kiln_now_ms(), age_ms = now_ms - began_ms(timeline, order.pipeline);
    *last = *last ? *last : timeline->tickets;
    EACH_FRAME(each, timeline)
    waits |= each->order.ticket <= *last && now_ms - each->began_ms < fmin(age_ms / 2, YOUNG_MS);
    return leave(timeline, waits && age_ms > KILN_SLOW_MS, most_ms);
}

bool kiln_timeline_has_later(kiln_timeline *timeline, kiln_frame_order order)
{
    pthread_mutex_lock(&timeline->lock);
    const bool any = timeline->tickets > order.ticket;
    pthread_mutex_unlock(&timeline->lock);
    return any;
}

static kiln_unfinished_frame *first_unapplied(kiln_timeline *timeline, kiln_frame_order order)
{
    EACH_FRAME(each, timeline)
    if (each->unapplied && each->order.group == order.group && each->order.ticket <= order.ticket)
        return each;
    return NULL;
}

const kiln_frame *kiln_timeline_next_ops(kiln_timeline *timeline, kiln_frame_order order,
                                         const kiln_frame *done)
{
    pthread_mutex_lock(&timeline->lock);
    if (done) {
        first_unapplied(timeline, order)->unapplied = NULL;
        pthread_cond_broadcast(&timeline->changed);
    }
    kiln_unfinished_frame *next;
    while ((next = first_unapplied(timeline, order)) && next->applying)
        pthread_cond_wait(&timeline->changed, &timeline->lock);
    const kiln_frame *frame = next ? next->unapplied : NULL;
    if (next)
        next->applying = true;
    pthread_mutex_unlock(&timeline->lock);
    return frame;
}

bool kiln_timeline_has_readers(kiln_timeline *timeline, uint64_t group, uint64_t first, uint64_t end,
                               kiln_frame_order issued)
{
    bool any = false;
    pthread_mutex_lock(&timeline->lock);
    EACH_FRAME(each, timeline)
    any |= each->order.group == group && each->order.ticket >= first && each->order.ticket < end &&
           !(each->order.pipeline == issued.pipeline && each->order.ticket <= issued.ticket);
    pthread_mutex_unlock(&timeline->lock);
    return any;
}

void kiln_timeline_deliver(kiln_timeline *timeline, kiln_frame_order order, kiln_jobs jobs)
{
    size_t kept = 0;
    pthread_mutex_lock(&timeline->lock);
    const double now_ms = kiln_now_ms();
    EACH_FRAME(each, timeline)
    {
        if (each->order.pipeline == order.pipeline)
            each->began_ms = now_ms;
        if (each->order.ticket != order.ticket)
            timeline->frames[kept++] = *each;
    }
    timeline->count = kept;
    kiln_jobs_join(&timeline->finished, jobs);
    pthread_mutex_unlock(&timeline->lock);
    pthread_cond_broadcast(&timeline->changed);
    eventfd_write(timeline->wake_fd, 1);
}
