#include "driver_lock.h"
#include "clock.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { SLICE_MS = 10, COMPILING_MS = 250, TURNS = 32 };

static struct {
    bool is_needed;
    pthread_mutex_t mutex;
    pthread_cond_t turns[TURNS]; /* by ticket, so that only the next thread wakes */
    uint64_t holder, next;       /* tickets; it is free if they are equal */
    double taken_ms, heard_ms;
} lock = { .mutex = PTHREAD_MUTEX_INITIALIZER, .holder = 1, .next = 1 };

static _Thread_local uint64_t ticket;

void kiln_driver_lock_init(const char *version)
{
    const char *mesa = strstr(version, "Mesa ");
    char *dot = NULL;
    const long major = mesa ? strtol(mesa + strlen("Mesa "), &dot, 10) : 0;
    const long minor = dot && *dot == '.' ? strtol(dot + 1, NULL, 10) : 0;
    lock.is_needed = mesa && (major < 23 || (major == 23 && minor < 2));
    for (size_t i = 0; i < TURNS; i++)
        pthread_cond_init(&lock.turns[i], NULL);
}

static void pass_on(void)
{
    lock.holder++;
    lock.heard_ms = kiln_now_ms();
    pthread_cond_broadcast(&lock.turns[lock.holder % TURNS]);
}

static void take(void)
{
    for (ticket = lock.next++; lock.holder != ticket;) {
        const double left_ms = lock.heard_ms + COMPILING_MS - kiln_now_ms();
        if (lock.holder > ticket) /* it was our turn, and we were not running */
            ticket = lock.next++;
        else if (left_ms <= 0)
            pass_on();
        else
            pthread_cond_clockwait(&lock.turns[ticket % TURNS], &lock.mutex, CLOCK_MONOTONIC,
                                   (struct timespec[]){ kiln_timespec_in(left_ms) });
    }
    lock.taken_ms = lock.heard_ms = kiln_now_ms();
}

void kiln_driver_lock(void)
{
    if (!lock.is_needed)
        return;
    pthread_mutex_lock(&lock.mutex);
    take();
    pthread_mutex_unlock(&lock.mutex);
}

void kiln_driver_unlock(void)
{
    if (!lock.is_needed)
        return;
    pthread_mutex_lock(&lock.mutex);
    if (lock.holder == ticket)
        pass_on();
    ticket = 0;
    pthread_mutex_unlock(&lock.mutex);
}

void kiln_driver_share(void)
{
    if (!ticket)
        return;
    pthread_mutex_lock(&lock.mutex);
    if (lock.holder == ticket && lock.next > ticket + 1 && kiln_now_ms() - lock.taken_ms > SLICE_MS)
        pass_on();
    if (lock.holder == ticket)
        lock.heard_ms = kiln_now_ms();
    else
        take();
    pthread_mutex_unlock(&lock.mutex);
}

void kiln_driver_lock_with(pthread_mutex_t *mutex)
{
    if (pthread_mutex_trylock(mutex) == 0)
        return;
    kiln_driver_unlock();
    pthread_mutex_lock(mutex);
    kiln_driver_lock();
}
