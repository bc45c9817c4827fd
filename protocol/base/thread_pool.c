#include "thread_pool.h"

#include <signal.h>

uint32_t kiln_cpu_count(void)
{
    cpu_set_t allowed; /* too small only on a machine with over 1,024 */
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : CPU_SETSIZE;
}

/* With the lock held, as it is afterwards. */
static void take_tasks(kiln_thread_pool *pool)
{
    while (pool->begun < pool->count) {
        const uint32_t index = pool->begun++;
        pthread_mutex_unlock(&pool->lock);
        pool->task(pool->context, index);
        pthread_mutex_lock(&pool->lock);
        if (++pool->done == pool->count)
            pthread_cond_signal(&pool->finished);
    }
}

static void *work(void *argument)
{
    kiln_thread_pool *pool = argument;
    pthread_mutex_lock(&pool->lock);
    while (!pool->stopping) {
        if (pool->task)
            sched_setaffinity(0, sizeof pool->cpus, &pool->cpus);
        take_tasks(pool);
        if (!pool->stopping)
            pthread_cond_wait(&pool->posted, &pool->lock);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

void kiln_thread_pool_init(kiln_thread_pool *pool, const char *name, uint32_t workers)
{
    *pool = (kiln_thread_pool){ .lock = PTHREAD_MUTEX_INITIALIZER,
                                .posted = PTHREAD_COND_INITIALIZER,
                                .finished = PTHREAD_COND_INITIALIZER };
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before); /* a thread inherits its maker's mask */
    while (pool->worker_count < workers && pool->worker_count < KILN_MAX_WORKERS &&
           pthread_create(&pool->workers[pool->worker_count], NULL, work, pool) == 0)
        pthread_setname_np(pool->workers[pool->worker_count++], name);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void kiln_thread_pool_finish(kiln_thread_pool *pool)
{
    if (!pool->worker_count)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->stopping = true;
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_broadcast(&pool->posted);
    while (pool->worker_count)
        pthread_join(pool->workers[--pool->worker_count], NULL);
}

/* In a virtual machine, Linux takes an idle CPU for a busy one, and would queue a worker behind its caller.
 * Once awake, each is free to move again. */
static void wake_elsewhere(kiln_thread_pool *pool)
{
    sched_getaffinity(0, sizeof pool->cpus, &pool->cpus);
    cpu_set_t others = pool->cpus;
    CPU_CLR(sched_getcpu(), &others);
    for (uint32_t i = 0; i < pool->worker_count; i++)
        pthread_setaffinity_np(pool->workers[i], sizeof others, &others);
    pthread_cond_broadcast(&pool->posted);
}

void kiln_thread_pool_post(kiln_thread_pool *pool, kiln_task *task, void *context, uint32_t count)
{
    pthread_mutex_lock(&pool->lock);
    pool->task = task;
    pool->context = context;
    pool->count = count;
    pool->begun = pool->done = 0;
    wake_elsewhere(pool);
    pthread_mutex_unlock(&pool->lock);
}

void kiln_thread_pool_wait(kiln_thread_pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    take_tasks(pool);
    while (pool->done < pool->count)
        pthread_cond_wait(&pool->finished, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}

void kiln_thread_pool_run(kiln_thread_pool *pool, kiln_task *task, void *context, uint32_t count)
{
    if (!pool->worker_count || count < 2) {
        for (uint32_t i = 0; i < count; i++)
            task(context, i);
        return;
    }
    kiln_thread_pool_post(pool, task, context, count);
    kiln_thread_pool_wait(pool);
}
