/* back.h: the back end, which owns GL. Each pipeline has a worker with a context of its own, which takes
 * frames from that pipeline's queue and delivers their jobs. The workers share the resources.
 *
 * Threads: the main thread calls all of these. A worker runs on a thread of its own, or else the main thread
 *          runs the very same steps through kiln_worker_step. */
#pragma once

#include "device.h"
#include "queue.h"
#include "watchdog.h"

typedef struct kiln_back kiln_back;
typedef struct kiln_worker kiln_worker;

/* Call this before any other thread exists. */
kiln_status kiln_back_create(const kiln_settings *settings, kiln_pixel_pool *pixels, kiln_watchdog *watchdog,
                             kiln_back **out, kiln_error *err);
/* After its workers. Accepts NULL. */
void kiln_back_destroy(kiln_back *back);
const kiln_device *kiln_back_device(const kiln_back *back);
size_t kiln_back_count_objects(const kiln_back *back);

typedef struct {
    size_t programs;
    const kiln_job *running; /* whose passes are being run, or NULL. It lasts until jobs are next collected */
} kiln_worker_state;

/* It has no thread yet. That of pipeline 0 must be the first and the last. NULL if memory runs out. */
kiln_worker *kiln_worker_create(kiln_back *back, kiln_queue *queue);
/* These two are for one that has no unfinished frame. Only one at a time may be without a thread. */
void kiln_worker_destroy(kiln_worker *worker);
/* Moves it to its own thread, or to the main one. False if there can be no thread. */
bool kiln_worker_set_threaded(kiln_worker *worker, bool threaded);
bool kiln_worker_is_threaded(const kiln_worker *worker);
kiln_worker_state kiln_worker_get_state(const kiln_worker *worker);
/* For one with no thread: draws a waiting frame or some of it, or else waits a moment for the device.  */
void kiln_worker_step(kiln_worker *worker);
