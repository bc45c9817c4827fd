#include "watchdog.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

/* A software driver makes a program's machine code at its first draw, which cannot be told from drawing. */
enum { COMPILER_GRACE_S = 60, LEAST_NAPS = 8 };

/* A call for one frame may be waiting for the frame before, so then either may be at fault. */
static void accuse(kiln_watchdog *dog, const char *charge)
{
    const char *first = dog->frames[0].owner, *last = dog->frames[dog->count - 1].owner;
    const bool both = dog->issuing && last != first;
    if (!dog->verdict.code)
        kiln_error_format(&dog->verdict, KILN_ERR_DISCONNECTED, "%s: the frame was of %s%s%s", charge, first,
                          both ? ", or of " : "", both ? last : "");
}

/* False if it was woken early. */
static bool nap(kiln_watchdog *dog, double seconds)
{
    struct timespec until;
    clock_gettime(CLOCK_MONOTONIC, &until);
    const long ns = until.tv_nsec + lround(seconds * 1e9), second = 1000000000;
    until = (struct timespec){ until.tv_sec + ns / second, ns % second };
    return pthread_cond_clockwait(&dog->news, &dog->lock, CLOCK_MONOTONIC, &until) != 0;
}

static void judge(kiln_watchdog *dog, double stalled_s)
{
    const bool compiles = dog->frames[0].compiles || (dog->issuing && dog->frames[dog->count - 1].compiles);
    char charge[96];
    if (stalled_s < dog->patience_s + compiles * COMPILER_GRACE_S)
        return;
    snprintf(charge, sizeof charge, "the device has not finished a frame within watchdog_s, which is %g",
             dog->patience_s);
    accuse(dog, charge);
}

static void *watch(void *argument)
{
    kiln_watchdog *dog = argument;
    const double nap_s = fmin(dog->patience_s / LEAST_NAPS, 1);
    double stalled_s = 0;
    pthread_setname_np(pthread_self(), "kilnd-watchdog");
    pthread_mutex_lock(&dog->lock);
    for (uint64_t seen = dog->progress; dog->running && !dog->verdict.code;) {
        dog->dozing = nap_s == 0 || (!dog->count && seen == dog->progress);
        seen = dog->progress;
        if (dog->dozing)
            pthread_cond_wait(&dog->news, &dog->lock);
        else if (nap(dog, nap_s))
            stalled_s += nap_s;
        if (seen != dog->progress || !dog->count)
            stalled_s = 0;
        else if (nap_s > 0)
            judge(dog, stalled_s);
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
    const int fault = pthread_create(&dog->thread, NULL, watch, dog);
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

void kiln_watchdog_begin(kiln_watchdog *dog, kiln_jobs jobs)
{
    pthread_mutex_lock(&dog->lock);
    dog->frames[dog->count].owner = jobs.first ? jobs.first->owner : "the daemon's own clearing up";
    dog->frames[dog->count++].compiles = false;
    dog->issuing = true;
    dog->progress++;
    if (dog->dozing && dog->patience_s > 0)
        pthread_cond_signal(&dog->news);
    pthread_mutex_unlock(&dog->lock);
}

void kiln_watchdog_compiling(kiln_watchdog *dog)
{
    pthread_mutex_lock(&dog->lock);
    if (dog->issuing)
        dog->frames[dog->count - 1].compiles = true;
    dog->progress++;
    pthread_mutex_unlock(&dog->lock);
}

void kiln_watchdog_advanced(kiln_watchdog *dog)
{
    pthread_mutex_lock(&dog->lock);
    dog->progress++;
    pthread_mutex_unlock(&dog->lock);
}

void kiln_watchdog_issued(kiln_watchdog *dog)
{
    pthread_mutex_lock(&dog->lock);
    dog->issuing = false;
    pthread_mutex_unlock(&dog->lock);
}

void kiln_watchdog_retired(kiln_watchdog *dog, bool context_lost)
{
    pthread_mutex_lock(&dog->lock);
    if (context_lost) {
        accuse(dog, "the device was reset, and its OpenGL context is lost");
        pthread_cond_signal(&dog->news);
    }
    dog->frames[0] = dog->frames[1];
    dog->count--;
    dog->progress++;
    pthread_mutex_unlock(&dog->lock);
}
