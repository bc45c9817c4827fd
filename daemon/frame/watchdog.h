/* watchdog.h: ends the daemon when the device stops finishing frames, since GL cannot cancel a draw.
 *
 * It counts its own short sleeps and reads no clock, so time for which the process is stopped does not count.
 *
 * Threads: the main thread starts and stops it, and the back end tells it the rest. */
#pragma once

#include "job.h"

/* Called once, on the watchdog's thread. It must end the process. */
typedef void kiln_watchdog_alarm(void *context, const kiln_error *reason);

typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t news;
    pthread_t thread;
    bool running, dozing;
    double patience_s;
    kiln_watchdog_alarm *alarm;
    void *context;

    /* Those that have begun and are not retired, oldest first. The last may still be being issued. */
    struct {
        const char *owner;
        bool compiles;
    } frames[2];
    size_t count;
    bool issuing;
    uint64_t progress;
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

/* The life of a frame. `jobs` may be empty, and must last until it is retired. */
void kiln_watchdog_begin(kiln_watchdog *dog, kiln_jobs jobs);
void kiln_watchdog_compiling(kiln_watchdog *dog);
/* It has finished one of the many parts of a still, each of which has the time of a frame. */
void kiln_watchdog_advanced(kiln_watchdog *dog);
void kiln_watchdog_issued(kiln_watchdog *dog);
/* Of the oldest. */
void kiln_watchdog_retired(kiln_watchdog *dog, bool context_lost);
