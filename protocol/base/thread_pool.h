/* thread_pool.h: worker threads that share the tasks of one batch at a time. They take no signals.
 *
 * Threads: one caller at a time. Posting publishes the caller's writes to the tasks, and waiting publishes
 *          theirs to the caller. */
#pragma once

#include <pthread.h>
#include <sched.h>
#include <stdbool.h>
#include <stdint.h>

enum { KILN_MAX_WORKERS = 64 };

typedef void kiln_task(void *context, uint32_t index);

/* Zero is a pool with no workers, whose caller does every task. */
typedef struct {
    pthread_t workers[KILN_MAX_WORKERS];
    uint32_t worker_count;

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t posted, finished;
    kiln_task *task;
    void *context;
    uint32_t count, begun, done;
    cpu_set_t cpus; /* the caller's */
    bool stopping;
} kiln_thread_pool;

/* How many CPUs this thread may run on. */
uint32_t kiln_cpu_count(void);

/* The pool has fewer workers if threads cannot be had. `name` shows in a debugger, and has at most 15 bytes.
 */
void kiln_thread_pool_init(kiln_thread_pool *pool, const char *name, uint32_t workers);
void kiln_thread_pool_finish(kiln_thread_pool *pool);
/* Starts the task once for each index below `count`, in any order. */
void kiln_thread_pool_post(kiln_thread_pool *pool, kiln_task *task, void *context, uint32_t count);
/* Does the tasks that no worker has begun, and returns when all are done. */
void kiln_thread_pool_wait(kiln_thread_pool *pool);
/* Posts, then waits. */
void kiln_thread_pool_run(kiln_thread_pool *pool, kiln_task *task, void *context, uint32_t count);
