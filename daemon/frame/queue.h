/* queue.h: carries a pipeline's two frames to the back end, and back for reuse.
 *
 * Threads:   acquire and submit on the main thread, which never waits here; take and release wherever the
 *            pipeline's worker runs. Each hand-over publishes all earlier writes.
 * Ownership: the queue owns the frames; each has one holder at a time. */
#pragma once

#include "timeline.h"

typedef struct {
    kiln_timeline *timeline;
    uint32_t pipeline;
    pthread_mutex_t lock;
    pthread_cond_t submitted_one;
    kiln_frame frames[KILN_FRAMES];
    uint64_t submitted, taken, released; /* counts, each of which also gives its next frame */
    bool frame_wanted, closed;
} kiln_queue;

void kiln_queue_init(kiln_queue *queue, kiln_timeline *timeline, uint32_t pipeline);
/* Gives back the memory of its frames, while the back end has none. It can still be used. */
void kiln_queue_finish(kiln_queue *queue);

/* The frame to record into, and the same one until it is submitted. NULL while the back end has `most`, and
 * the main thread is then woken when that changes. */
kiln_frame *kiln_queue_acquire(kiln_queue *queue, size_t most);
void kiln_queue_submit(kiln_queue *queue);
/* While it is closed, kiln_queue_take returns NULL at once. */
void kiln_queue_set_closed(kiln_queue *queue, bool closed);

/* Waits for up to `most_ms`, which may be infinite. NULL if no frame has come. */
kiln_frame *kiln_queue_take(kiln_queue *queue, double most_ms);
bool kiln_queue_is_closed(kiln_queue *queue);
void kiln_queue_release(kiln_queue *queue, kiln_frame *frame);
