/* watchdog.h: says when a frame has had its time, and ends the daemon when the device is lost or stops
 * finishing even the pieces of a frame, since GL cannot cancel a draw.
 *
 * It counts its own short sleeps and reads no clock, so time for which the process is stopped does not count.
 *
 * Threads: the main thread starts and stops it, and each worker of the back end tells it the rest. */
#pragma once

#include "timeline.h"

/* Called once, on the watchdog's thread. It must end the process. */
typedef void kiln_watchdog_alarm(void *context, const kiln_error *reason);

/* What it knows of one pipeline's worker. */
typedef struct {
    struct kiln_watchdog *dog;
    char owner[128]; /* of its latest frame; empty while it has none */
    bool compiles;   /* in that frame */
    double spent_s, stalled_s;
} kiln_watch;

typedef struct kiln_watchdog {
    pthread_mutex_t lock;
    pthread_cond_t news;
    pthread_t thread;
    bool running, dozing, stirred;
    double patience_s;
    kiln_watchdog_alarm *alarm;
    void *context;
    kiln_watch watches[KILN_PIPELINES];
    kiln_error verdict;
} kiln_watchdog;

#define KILN_WATCHDOG_INIT                                                                                   \
    {                                                                                                        \
        .lock = PTHREAD_MUTEX_INITIALIZER, .news = PTHREAD_COND_INITIALIZER                                  \
    }

/* With a patience of 0, only a lost context raises the alarm. */
kiln_status kiln_watchdog_start(kiln_watchdog *dog, double patience_s, kiln_watchdog_alarm *alarm,
                                void *context, kiln_error *err);
void kiln_watchdog_stop(kiln_watchdog *dog);
/* Whether the alarm is coming. It is by the time that a lost context's jobs are delivered. */
bool kiln_watchdog_has_verdict(kiln_watchdog *dog);

/* The life of a frame. `jobs` may be empty. */
void kiln_watch_begin(kiln_watch *watch, kiln_jobs jobs);
void kiln_watch_compiling(kiln_watch *watch);
/* Its work moves on. Fails if its time is up. */
kiln_status kiln_watch_progress(kiln_watch *watch, kiln_error *err);
/* It has finished one of the many parts of a still, each of which has the time of a frame. */
void kiln_watch_advanced(kiln_watch *watch);
void kiln_watch_retired(kiln_watch *watch, bool is_last, bool context_lost);
