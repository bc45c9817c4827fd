/* timeline.h: the order of the unfinished frames of all pipelines, and the way home for finished jobs.
 *
 * Frames of different groups use no resource in common, and never wait for each other. Within a group they
 * run in the order of their tickets, but that a *slow* frame is overtaken. A pipeline is slow once it has
 * spent KILN_SLOW_MS on its oldest frame.
 *
 * Threads: any. Each call publishes the caller's earlier writes. */
#pragma once

#include "frame.h"

#include <pthread.h>

enum { KILN_PIPELINES = 16, KILN_FRAMES = 2, KILN_FRAMES_IN_FLIGHT = 2, KILN_SLOW_MS = 200 };

typedef struct {
    kiln_frame_order order;
    const kiln_frame *unapplied; /* until its shared ops are done */
    bool applying;
    double began_ms; /* when its pipeline's oldest frame became that */
} kiln_unfinished_frame;

typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    int wake_fd; /* readable when the main thread has something to do */
    uint64_t tickets;
    kiln_unfinished_frame frames[KILN_PIPELINES * (KILN_FRAMES + KILN_FRAMES_IN_FLIGHT)];
    size_t count;
    kiln_jobs finished;
} kiln_timeline;

kiln_status kiln_timeline_init(kiln_timeline *timeline, kiln_error *err);
void kiln_timeline_finish(kiln_timeline *timeline);

/* ---- For the main thread, which never waits here ---- */

/* Gives the frame its ticket. */
void kiln_timeline_add(kiln_timeline *timeline, kiln_frame *frame);
kiln_jobs kiln_timeline_collect(kiln_timeline *timeline);
bool kiln_timeline_is_empty(kiln_timeline *timeline);
/* When the pipeline is or will be slow. Infinite if it has no unfinished frame. */
double kiln_timeline_slow_ms(kiln_timeline *timeline, uint32_t pipeline);

/* ---- For the back end ---- */

/* Whether an earlier frame of its group, on another pipeline that is not slow, is still unfinished after
 * waiting for up to `most_ms`. */
bool kiln_timeline_wait_for_turn(kiln_timeline *timeline, kiln_frame_order order, double most_ms);
/* The same for the frames that a slow one lets by: much younger ones, up to the ticket `*last`. That is set
 * to the latest if it is 0. */
bool kiln_timeline_give_way(kiln_timeline *timeline, kiln_frame_order order, uint64_t *last, double most_ms);
bool kiln_timeline_has_later(kiln_timeline *timeline, kiln_frame_order order);

/* The next frame of the group, up to this one, whose shared ops the caller must do. NULL once all are done.
 * `done` is what the last call returned, or NULL. */
const kiln_frame *kiln_timeline_next_ops(kiln_timeline *timeline, kiln_frame_order order,
                                         const kiln_frame *done);
/* Whether a frame of the group with a ticket from `first` up to `end` is unfinished. Those that the caller's
 * own context has been given do not count: the ones of its pipeline, up to `issued`. */
bool kiln_timeline_has_readers(kiln_timeline *timeline, uint64_t group, uint64_t first, uint64_t end,
                               kiln_frame_order issued);
/* The device has finished the frame. */
void kiln_timeline_deliver(kiln_timeline *timeline, kiln_frame_order order, kiln_jobs jobs);
