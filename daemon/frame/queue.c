#include "queue.h"

#include <errno.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

kiln_status kiln_queue_init(kiln_queue *queue, kiln_error *err)
{
    *queue = (kiln_queue){ .lock = PTHREAD_MUTEX_INITIALIZER,
                           .submitted_one = PTHREAD_COND_INITIALIZER,
                           .wake_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK) };
    if (queue->wake_fd < 0)
        return kiln_fail(err, KILN_ERR_MEMORY, "cannot make an eventfd: %s", strerror(errno));
    return KILN_OK;
}

void kiln_queue_finish(kiln_queue *queue)
{
    for (size_t i = 0; i < KILN_FRAMES; i++)
        kiln_frame_finish(&queue->frames[i]);
    if (queue->wake_fd > 0)
        close(queue->wake_fd);
}

kiln_frame *kiln_queue_acquire(kiln_queue *queue)
{
    pthread_mutex_lock(&queue->lock);
    /* One frame is enough for a client that waits for each, and stays in the cache. The other then shrinks.
     */
    if (queue->submitted && queue->submitted == queue->retired) {
        queue->submitted = queue->taken = queue->retired = 0;
        kiln_frame_clear(&queue->frames[1]);
    }
    queue->frame_wanted = queue->submitted - queue->retired == KILN_FRAMES;
    kiln_frame *frame = queue->frame_wanted ? NULL : &queue->frames[queue->submitted % KILN_FRAMES];
    pthread_mutex_unlock(&queue->lock);
    return frame;
}

void kiln_queue_submit(kiln_queue *queue)
{
    pthread_mutex_lock(&queue->lock);
    queue->submitted++;
    pthread_mutex_unlock(&queue->lock);
    pthread_cond_signal(&queue->submitted_one);
}

kiln_jobs kiln_queue_collect(kiln_queue *queue)
{
    eventfd_t ignored;
    eventfd_read(queue->wake_fd, &ignored);
    pthread_mutex_lock(&queue->lock);
    const kiln_jobs jobs = queue->finished;
    queue->finished = (kiln_jobs){ 0 };
    pthread_mutex_unlock(&queue->lock);
    return jobs;
}

void kiln_queue_set_closed(kiln_queue *queue, bool closed)
{
    pthread_mutex_lock(&queue->lock);
    queue->closed = closed;
    pthread_mutex_unlock(&queue->lock);
    pthread_cond_signal(&queue->submitted_one);
}

kiln_frame *kiln_queue_take(kiln_queue *queue, bool wait)
{
    pthread_mutex_lock(&queue->lock);
    while (wait && !queue->closed && queue->taken == queue->submitted)
        pthread_cond_wait(&queue->submitted_one, &queue->lock);
    bool ready = !queue->closed && queue->taken < queue->submitted;
    kiln_frame *frame = ready ? &queue->frames[queue->taken++ % KILN_FRAMES] : NULL;
    pthread_mutex_unlock(&queue->lock);
    return frame;
}

bool kiln_queue_has_waiting(kiln_queue *queue)
{
    pthread_mutex_lock(&queue->lock);
    const bool any = queue->taken < queue->submitted;
    pthread_mutex_unlock(&queue->lock);
    return any;
}

void kiln_queue_release(kiln_queue *queue, kiln_frame *frame)
{
    kiln_frame_clear(frame);
    pthread_mutex_lock(&queue->lock);
    queue->retired++;
    const bool wanted = queue->frame_wanted;
    pthread_mutex_unlock(&queue->lock);
    if (wanted)
        eventfd_write(queue->wake_fd, 1);
}

void kiln_queue_deliver(kiln_queue *queue, kiln_jobs jobs)
{
    pthread_mutex_lock(&queue->lock);
    kiln_jobs_join(&queue->finished, jobs);
    pthread_mutex_unlock(&queue->lock);
    eventfd_write(queue->wake_fd, 1);
}
