#include "crew.h"

/* With the lock held, as it is afterwards. */
static void take_tasks(kiln_crew *crew)
{
    while (crew->begun < crew->count) {
        const uint32_t index = crew->begun++;
        pthread_mutex_unlock(&crew->lock);
        crew->task(crew->context, index);
        pthread_mutex_lock(&crew->lock);
        if (++crew->done == crew->count)
            pthread_cond_signal(&crew->finished);
    }
}

static void *help(void *argument)
{
    kiln_crew *crew = argument;
    pthread_setname_np(pthread_self(), "kilnd-list");
    pthread_mutex_lock(&crew->lock);
    for (take_tasks(crew); !crew->dismissed; take_tasks(crew)) {
        pthread_cond_wait(&crew->posted, &crew->lock);
        sched_setaffinity(0, sizeof crew->cpus, &crew->cpus);
    }
    pthread_mutex_unlock(&crew->lock);
    return NULL;
}

void kiln_crew_init(kiln_crew *crew, uint32_t size)
{
    *crew = (kiln_crew){ .lock = PTHREAD_MUTEX_INITIALIZER,
                         .posted = PTHREAD_COND_INITIALIZER,
                         .finished = PTHREAD_COND_INITIALIZER };
    while (crew->helper_count + 1 < size && crew->helper_count + 1 < KILN_MAX_CREW &&
           pthread_create(&crew->helpers[crew->helper_count], NULL, help, crew) == 0)
        crew->helper_count++;
}

void kiln_crew_finish(kiln_crew *crew)
{
    if (!crew->helper_count)
        return;
    pthread_mutex_lock(&crew->lock);
    crew->dismissed = true;
    pthread_mutex_unlock(&crew->lock);
    pthread_cond_broadcast(&crew->posted);
    while (crew->helper_count)
        pthread_join(crew->helpers[--crew->helper_count], NULL);
}

/* In a virtual machine, Linux takes an idle CPU for a busy one, and would queue a helper behind its caller.
 * Once awake, each is free to move again. */
static void wake_elsewhere(kiln_crew *crew)
{
    sched_getaffinity(0, sizeof crew->cpus, &crew->cpus);
    cpu_set_t others = crew->cpus;
    CPU_CLR(sched_getcpu(), &others);
    for (uint32_t i = 0; i < crew->helper_count; i++)
        pthread_setaffinity_np(crew->helpers[i], sizeof others, &others);
    pthread_cond_broadcast(&crew->posted);
}

void kiln_crew_run(kiln_crew *crew, kiln_task *task, void *context, uint32_t count)
{
    if (!crew->helper_count || count < 2) {
        for (uint32_t i = 0; i < count; i++)
            task(context, i);
        return;
    }
    pthread_mutex_lock(&crew->lock);
    crew->task = task;
    crew->context = context;
    crew->count = count;
    crew->begun = crew->done = 0;
    wake_elsewhere(crew);
    take_tasks(crew);
    while (crew->done < count)
        pthread_cond_wait(&crew->finished, &crew->lock);
    pthread_mutex_unlock(&crew->lock);
}
