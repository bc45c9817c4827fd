/* back.h: the back end, which owns GL. It takes frames from the queue and delivers their jobs.
 *
 * Threads: the main thread calls all of these. With smp the back end runs on a thread of its own; without,
 *          the main thread runs the very same steps through kiln_back_step. */
#pragma once

#include "device.h"
#include "queue.h"
#include "watchdog.h"

typedef struct kiln_back kiln_back;

typedef struct {
    size_t objects, programs;
} kiln_back_counts;

/* It starts without smp. Call this before any other thread exists. */
kiln_status kiln_back_create(const kiln_settings *settings, kiln_queue *queue, kiln_pixel_pool *pixels,
                             kiln_watchdog *watchdog, kiln_back **out, kiln_error *err);
/* Finishes the frames that were submitted, and delivers their jobs. Accepts NULL. */
void kiln_back_destroy(kiln_back *back);

const kiln_device *kiln_back_device(const kiln_back *back);
kiln_back_counts kiln_back_get_counts(const kiln_back *back);
/* The job whose passes are being run, or NULL. It lasts until the main thread next collects jobs. */
const kiln_job *kiln_back_get_running(const kiln_back *back);

bool kiln_back_is_threaded(const kiln_back *back);
/* Moves the back end to its own thread, or back. It first finishes what it is doing, so this is quick only
 * when it is idle. False if there can be no thread. */
bool kiln_back_set_threaded(kiln_back *back, bool threaded);
/* Without smp: draws a waiting frame, or else waits a moment for the device. Returns whether the device
 * still has work, and so whether to call again without sleeping. */
bool kiln_back_step(kiln_back *back);
