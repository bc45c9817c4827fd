#include "decoders.h"
#include "thread_pool.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_WORKERS = 8 };

typedef struct {
    kiln_decoded_texture decoded;
    bool is_ready;
} slot;

struct kiln_decoders {
    const kiln_builder *builder;
    kiln_thread_pool pool;
    size_t slot_count; /* texture i goes in slot i % slot_count: one for each worker, and one for the taker */
    size_t taken;

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t changed;
    size_t claimed, freed, end;
    slot slots[MAX_WORKERS + 1];
};

/* Each worker runs this once, until there are no more textures. */
static void decode_textures(void *context, uint32_t worker)
{
    (void)worker;
    kiln_decoders *d = context;
    pthread_mutex_lock(&d->lock);
    while (d->claimed < d->end) {
        if (d->claimed == d->freed + d->slot_count) {
            pthread_cond_wait(&d->changed, &d->lock);
            continue;
        }
        const kiln_builder_texture *texture = &d->builder->textures.items[d->claimed];
        slot *mine = &d->slots[d->claimed++ % d->slot_count];
        pthread_mutex_unlock(&d->lock);
        if (texture->uses)
            kiln_decode_texture(d->builder, texture, &mine->decoded);
        pthread_mutex_lock(&d->lock);
        mine->is_ready = true;
        pthread_cond_broadcast(&d->changed);
    }
    pthread_mutex_unlock(&d->lock);
}

kiln_status kiln_decoders_start(const kiln_builder *builder, kiln_decoders **out, kiln_error *err)
{
    kiln_decoders *d = malloc(sizeof *d);
    if (!d)
        return kiln_fail_memory(err);
    const size_t textures = builder->textures.count, cores = kiln_cpu_count();
    const size_t workers = KILN_MIN(KILN_MIN(textures, cores), MAX_WORKERS);
    *d = (kiln_decoders){ .builder = builder,
                          .slot_count = workers + 1,
                          .lock = PTHREAD_MUTEX_INITIALIZER,
                          .changed = PTHREAD_COND_INITIALIZER,
                          .end = textures };
    kiln_thread_pool_init(&d->pool, "kiln-decode", workers);
    if (workers && !d->pool.worker_count) {
        kiln_decoders_stop(d);
        return kiln_fail(err, KILN_ERR_MEMORY, "cannot start a thread to decode images: %s",
                         strerror(EAGAIN));
    }
    kiln_thread_pool_post(&d->pool, decode_textures, d, d->pool.worker_count);
    *out = d;
    return KILN_OK;
}

const kiln_decoded_texture *kiln_decoders_take(kiln_decoders *d)
{
    if (d->taken) {
        slot *last = &d->slots[(d->taken - 1) % d->slot_count];
        kiln_image_finish(&last->decoded.image);
        *last = (slot){ 0 };
    }
    const slot *next = &d->slots[d->taken % d->slot_count];
    pthread_mutex_lock(&d->lock);
    d->freed = d->taken++;
    pthread_cond_broadcast(&d->changed);
    while (!next->is_ready)
        pthread_cond_wait(&d->changed, &d->lock);
    pthread_mutex_unlock(&d->lock);
    return &next->decoded;
}

void kiln_decoders_stop(kiln_decoders *d)
{
    pthread_mutex_lock(&d->lock);
    d->end = 0;
    pthread_cond_broadcast(&d->changed);
    pthread_mutex_unlock(&d->lock);
    kiln_thread_pool_finish(&d->pool);
    for (size_t i = 0; i < d->slot_count; i++)
        kiln_image_finish(&d->slots[i].decoded.image);
    pthread_cond_destroy(&d->changed);
    pthread_mutex_destroy(&d->lock);
    free(d);
}
