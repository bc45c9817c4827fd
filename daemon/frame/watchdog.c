#include "watchdog.h"
#include "clock.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* A software driver makes a program's machine code at its first draw, which cannot be told from a hang. That
 * holds up no other pipeline, so it is given very long. */
enum { COMPILER_GRACE_S = 60, COMPILER_STALL_S = 3600, LEAST_NAPS = 8 };

static void accuse(kiln_watchdog *dog, const kiln_watch *watch, const char *charge)
{
    if (!dog->verdict.code)
        kiln_error_format(&dog->verdict, KILN_ERR_DISCONNECTED, "%s: the frame was of %s", charge,
                          watch->owner);
}

/* False if it was woken early. */
static bool nap(kiln_watchdog *dog, double seconds)
{
    const struct timespec until = kiln_timespec_in(seconds * 1000);
    return pthread_cond_clockwait(&dog->news, &dog->lock, CLOCK_MONOTONIC, &until) != 0;
}

/* Returns whether its worker has a frame. */
static bool judge(kiln_watchdog *dog, kiln_watch *watch, double nap_s)
{
    if (!*watch->owner)
        return false;
    /* The nap in which it last moved counts too, hence the one to spare. */
    watch->spent_s += nap_s;
    watch->stalled_s += nap_s;
    if (watch->stalled_s > dog->patience_s + nap_s + watch->compiles * COMPILER_STALL_S) {
        char charge[96];
        snprintf(charge, sizeof charge, "the device has finished nothing within watchdog_s, which is %g",
                 dog->patience_s);
        accuse(dog, watch, charge);
    }
    return true;
}

static void *keep_watch(void *argument)
{
    kiln_watchdog *dog = argument;
    const double nap_s = fmin(dog->patience_s / LEAST_NAPS, 1);
    pthread_setname_np(pthread_self(), "kilnd-watchdog");
    pthread_mutex_lock(&dog->lock);
    while (dog->running && !dog->verdict.code) {
        dog->dozing = nap_s == 0 || !dog->stirred;
        if (dog->dozing) {
            pthread_cond_wait(&dog->news, &dog->lock);
            continue;
        }
        dog->stirred = false;
        const double slept_s = nap(dog, nap_s) ? nap_s : 0;
        for (size_t i = 0; i < KILN_PIPELINES; i++)
            dog->stirred |= judge(dog, &dog->watches[i], slept_s);
    }
    pthread_mutex_unlock(&dog->lock);
    if (dog->verdict.code)
        dog->alarm(dog->context, &dog->verdict);
    return NULL;
}

kiln_status kiln_watchdog_start(kiln_watchdog *dog, double patience_s, kiln_watchdog_alarm *alarm,
                                void *context, kiln_error *err)
{
    dog->patience_s = patience_s;
    dog->alarm = alarm;
    dog->context = context;
    dog->running = true;
    for (size_t i = 0; i < KILN_PIPELINES; i++)
        dog->watches[i].dog = dog;
    const int fault = pthread_create(&dog->thread, NULL, keep_watch, dog);
    if (!fault)
        return KILN_OK;
    dog->running = false;
    return kiln_fail(err, KILN_ERR_MEMORY, "cannot start the watchdog's thread: %s", strerror(fault));
}

void kiln_watchdog_stop(kiln_watchdog *dog)
{
    pthread_mutex_lock(&dog->lock);
    const bool running = dog->running;
    dog->running = false;
    pthread_mutex_unlock(&dog->lock);
    pthread_cond_signal(&dog->news);
    if (running)
        pthread_join(dog->thread, NULL);
}

bool kiln_watchdog_has_verdict(kiln_watchdog *dog)
{
    pthread_mutex_lock(&dog->lock);
    const bool has_verdict = dog->verdict.code != KILN_OK;
    pthread_mutex_unlock(&dog->lock);
    return has_verdict;
}

void kiln_watch_begin(kiln_watch *watch, kiln_jobs jobs)
{
    kiln_watchdog *dog = watch->dog;
    pthread_mutex_lock(&dog->lock);
    snprintf(watch->owner, sizeof watch->owner, "%s",
             jobs.first ? jobs.first->owner : "the daemon's own clearing up");
    watch->compiles = false;
    watch->spent_s = watch->stalled_s = 0;
    dog->stirred = true;
    if (dog->dozing && dog->patience_s > 0)
        pthread_cond_signal(&dog->news);
    pthread_mutex_unlock(&dog->lock);
}

void kiln_watch_compiling(kiln_watch *watch)
{
    pthread_mutex_lock(&watch->dog->lock);
    watch->compiles = true;
    pthread_mutex_unlock(&watch->dog->lock);
}

kiln_status kiln_watch_progress(kiln_watch *watch, kiln_error *err)
{
    const double patience_s = watch->dog->patience_s;
    pthread_mutex_lock(&watch->dog->lock);
    watch->stalled_s = 0;
    const bool is_up = watch->spent_s > patience_s + watch->compiles * COMPILER_GRACE_S;
    pthread_mutex_unlock(&watch->dog->lock);
    return is_up ? kiln_fail(err, KILN_ERR_LIMIT, "the frame is not drawn within watchdog_s, which is %g",
                             patience_s)
                 : KILN_OK;
}

void kiln_watch_advanced(kiln_watch *watch)
{
    pthread_mutex_lock(&watch->dog->lock);
    watch->spent_s = 0;
    pthread_mutex_unlock(&watch->dog->lock);
}

void kiln_watch_retired(kiln_watch *watch, bool is_last, bool context_lost)
{
    kiln_watchdog *dog = watch->dog;
    pthread_mutex_lock(&dog->lock);
    if (context_lost) {
        accuse(dog, watch, "the device was reset, and its OpenGL context is lost");
        pthread_cond_signal(&dog->news);
    }
    watch->stalled_s = 0;
    if (is_last)
        *watch->owner = '\0';
    pthread_mutex_unlock(&dog->lock);
}
