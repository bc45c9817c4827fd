/* crew.h: threads that share out the listing, as a software driver's share out what it draws.
 *
 * Threads: one caller at a time. A run publishes the caller's writes to the tasks, and theirs to the caller.
 */
#pragma once

#include <pthread.h>
#include <sched.h>
#include <stdbool.h>
#include <stdint.h>

enum { KILN_MAX_CREW = 8 };

typedef void kiln_task(void *context, uint32_t index);

/* Zero is a crew of the caller alone. */
typedef struct {
    pthread_t helpers[KILN_MAX_CREW - 1];
    uint32_t helper_count;

    pthread_mutex_t lock;
    pthread_cond_t posted, finished;
    kiln_task *task;
    void *context;
    uint32_t count, begun, done;
    cpu_set_t cpus; /* the caller's */
    bool dismissed;
} kiln_crew;

/* `size` counts the caller. The crew is smaller if threads cannot be had. */
void kiln_crew_init(kiln_crew *crew, uint32_t size);
void kiln_crew_finish(kiln_crew *crew);
/* Does the task once for each index below `count`, in any order, and returns when all are done. */
void kiln_crew_run(kiln_crew *crew, kiln_task *task, void *context, uint32_t count);
