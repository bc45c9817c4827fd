#include "queue.h"
#include "clock.h"

#include <math.h>
#include <sys/eventfd.h>

void kiln_queue_init(kiln_queue *queue, kiln_timeline *timeline, uint32_t pipeline)
{
    *queue = (kiln_queue){ timeline, pipeline, PTHREAD_MUTEX_INITIALIZER,
                           .submitted_one = PTHREAD_COND_INITIALIZER };
}

void kiln_queue_finish(kiln_queue *queue)
{
    for (size_t i = 0; i < KILN_FRAMES; i++)
        kiln_frame_finish(&queue->frames[i]);
}

kiln_frame *kiln_queue_acquire(kiln_queue *queue, size_t most)
{
    pthread_mutex_lock(&queue->lock);
    /* One frame is enough for a client that waits for each, and stays in the cache. The other then shrinks.
     */
    if (queue->submitted && queue->submitted == queue->released) {
        queue->submitted = queue->taken = queue->released = 0;
        kiln_frame_clear(&queue->frames[1]);
    }
    queue->frame_wanted = queue->submitted - queue->released >= most;
    kiln_frame *frame = queue->frame_wanted ? NULL : &queue->frames[queue->submitted % KILN_FRAMES];
    pthread_mutex_unlock(&queue->lock);
    return frame;
}

void kiln_queue_submit(kiln_queue *queue)
{
    kiln_frame *frame = &queue->frames[queue->submitted % KILN_FRAMES];
    frame->order.pipeline = queue->pipeline;
    kiln_timeline_add(queue->timeline, frame);
    pthread_mutex_lock(&queue->lock);
    queue->submitted++;
    pthread_mutex_unlock(&queue->lock);
    pthread_cond_signal(&queue->submitted_one);
}

void kiln_queue_set_closed(kiln_queue *queue, bool closed)
{
    pthread_mutex_lock(&queue->lock);
    queue->closed = closed;
    pthread_mutex_unlock(&queue->lock);
    pthread_cond_signal(&queue->submitted_one);
}

kiln_frame *kiln_queue_take(kiln_queue *queue, double most_ms)
{
    pthread_mutex_lock(&queue->lock);
    if (most_ms > 0 && !queue->closed && queue->taken == queue->submitted) {
        if (isinf(most_ms))
            pthread_cond_wait(&queue->submitted_one, &queue->lock);
        else
            pthread_cond_clockwait(&queue->submitted_one, &queue->lock, CLOCK_MONOTONIC,
                                   (struct timespec[]){ kiln_timespec_in(most_ms) });
    }
    const bool ready = !queue->closed && queue->taken < queue->submitted;
    kiln_frame *frame = ready ? &queue->frames[queue->taken++ % KILN_FRAMES] : NULL;
    pthread_mutex_unlock(&queue->lock);
    return frame;
}

bool kiln_queue_is_closed(kiln_queue *queue)
{
    pthread_mutex_lock(&queue->lock);
    const bool closed = queue->closed;
    pthread_mutex_unlock(&queue->lock);
    return closed;
}

void kiln_queue_release(kiln_queue *queue, kiln_frame *frame)
{
    kiln_frame_clear(frame);
    pthread_mutex_lock(&queue->lock);
    queue->released++;
    const bool wanted = queue->frame_wanted;
    pthread_mutex_unlock(&queue->lock);
    if (wanted)
        eventfd_write(queue->timeline->wake_fd, 1);
}
