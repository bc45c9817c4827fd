/* queue.h: carries two frames to the back end and back for reuse, and finished jobs home.
 *
 * Threads:   acquire, submit and collect on the main thread, which never waits here; take, retire and
 *            deliver wherever the back end runs. Each hand-over publishes all earlier writes.
 * Ownership: the queue owns the frames; each has one holder at a time. */
#pragma once

#include "frame.h"

enum { KILN_FRAMES = 2 };

typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t submitted_one;
    int wake_fd; /* readable when the main thread has jobs to collect, or a frame that it was refused */

    kiln_frame frames[KILN_FRAMES];
    uint64_t submitted, taken, retired; /* counts, each of which also gives its next frame */
    bool frame_wanted, closed;
    kiln_jobs finished;
} kiln_queue;

kiln_status kiln_queue_init(kiln_queue *queue, kiln_error *err);
void kiln_queue_finish(kiln_queue *queue);

/* The frame to record into, and the same one until it is submitted. NULL while the back end has both. */
kiln_frame *kiln_queue_acquire(kiln_queue *queue);
void kiln_queue_submit(kiln_queue *queue);
kiln_jobs kiln_queue_collect(kiln_queue *queue);
/* While it is closed, kiln_queue_take returns NULL at once. */
void kiln_queue_set_closed(kiln_queue *queue, bool closed);

/* NULL if no frame is waiting or, with `wait`, once the queue is closed. */
kiln_frame *kiln_queue_take(kiln_queue *queue, bool wait);
bool kiln_queue_has_waiting(kiln_queue *queue);
void kiln_queue_release(kiln_queue *queue, kiln_frame *frame);
void kiln_queue_deliver(kiln_queue *queue, kiln_jobs jobs);
