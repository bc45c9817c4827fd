#include "decoders.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_WORKERS = 8 };

typedef struct {
    kiln_cooked cooked;
    bool is_ready;
} slot;

struct kiln_decoders {
    const kiln_form *form;
    pthread_t workers[MAX_WORKERS];
    size_t worker_count;
    size_t slot_count; /* texture i goes in slot i % slot_count: one for each worker, and one for the taker */
    size_t taken;

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t changed;
    size_t claimed, freed, end;
    slot slots[MAX_WORKERS + 1];
};

static void *work(void *argument)
{
    kiln_decoders *d = argument;
    pthread_mutex_lock(&d->lock);
    while (d->claimed < d->end) {
        if (d->claimed == d->freed + d->slot_count) {
            pthread_cond_wait(&d->changed, &d->lock);
            continue;
        }
        const kiln_form_texture *texture = &d->form->textures.items[d->claimed];
        slot *mine = &d->slots[d->claimed++ % d->slot_count];
        pthread_mutex_unlock(&d->lock);
        if (texture->uses)
            kiln_recipe_cook(d->form, texture, &mine->cooked);
        pthread_mutex_lock(&d->lock);
        mine->is_ready = true;
        pthread_cond_broadcast(&d->changed);
    }
    pthread_mutex_unlock(&d->lock);
    return NULL;
}

static size_t count_cores(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : MAX_WORKERS;
}

/* The workers inherit a mask that leaves every signal to the program's own threads. */
static int start_workers(kiln_decoders *d, size_t count)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int failure = 0;
    while (d->worker_count < count &&
           !(failure = pthread_create(&d->workers[d->worker_count], NULL, work, d)))
        d->worker_count++;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return d->worker_count ? 0 : failure;
}

kiln_status kiln_decoders_start(const kiln_form *form, kiln_decoders **out, kiln_error *err)
{
    kiln_decoders *d = malloc(sizeof *d);
    if (!d)
        return kiln_fail_memory(err);
    const size_t textures = form->textures.count, cores = count_cores();
    const size_t workers = KILN_MIN(KILN_MIN(textures, cores), MAX_WORKERS);
    *d = (kiln_decoders){ .form = form,
                          .slot_count = workers + 1,
                          .lock = PTHREAD_MUTEX_INITIALIZER,
                          .changed = PTHREAD_COND_INITIALIZER,
                          .end = textures };
    const int failure = start_workers(d, workers);
    if (failure) {
        kiln_decoders_stop(d);
        return kiln_fail(err, KILN_ERR_MEMORY, "cannot start a thread to decode images: %s",
                         strerror(failure));
    }
    *out = d;
    return KILN_OK;
}

const kiln_cooked *kiln_decoders_take(kiln_decoders *d)
{
    if (d->taken) {
        slot *last = &d->slots[(d->taken - 1) % d->slot_count];
        kiln_image_finish(&last->cooked.image);
        *last = (slot){ 0 };
    }
    const slot *next = &d->slots[d->taken % d->slot_count];
    pthread_mutex_lock(&d->lock);
    d->freed = d->taken++;
    pthread_cond_broadcast(&d->changed);
    while (!next->is_ready)
        pthread_cond_wait(&d->changed, &d->lock);
    pthread_mutex_unlock(&d->lock);
    return &next->cooked;
}

void kiln_decoders_stop(kiln_decoders *d)
{
    pthread_mutex_lock(&d->lock);
    d->end = 0;
    pthread_cond_broadcast(&d->changed);
    pthread_mutex_unlock(&d->lock);
    for (size_t i = 0; i < d->worker_count; i++)
        pthread_join(d->workers[i], NULL);
    for (size_t i = 0; i < d->slot_count; i++)
        kiln_image_finish(&d->slots[i].cooked.image);
    pthread_cond_destroy(&d->changed);
    pthread_mutex_destroy(&d->lock);
    free(d);
}
