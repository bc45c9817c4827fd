/* job.h: the part of a request that goes to the back end in a frame, and comes back with its outcome.
 * Whichever thread holds the frame, or later the list of finished jobs, may write to it. */
#pragma once

#include "pixels.h"
#include "schema.h"
#include "sky.h"

#include <stdatomic.h>

typedef struct kiln_job {
    struct kiln_job *next;
    const char *owner;           /* its session, for people */
    const atomic_bool *unwanted; /* becomes true when that has gone */
    kiln_shared_blocks *shared;  /* where its images can go; may be NULL */
    kiln_error error;
    kiln_timings timings;
    atomic_uint passes_run, passes; /* the main thread may read these while the frame is drawn */
    KILN_ARRAY(kiln_image_record) images;
    kiln_pixels_array pixels; /* one for each image; the job owns them */
    KILN_ARRAY(kiln_stats) stats;
    KILN_ARRAY(struct kiln_pick_query) pick_queries;
    KILN_ARRAY(kiln_pick) picks;
    kiln_sky *sky; /* of the environment that it makes */
} kiln_job;

/* First in, first out. Zero is empty. */
typedef struct {
    kiln_job *first, *last;
} kiln_jobs;

static inline void kiln_jobs_join(kiln_jobs *jobs, kiln_jobs more)
{
    if (!more.first)
        return;
    *(jobs->first ? &jobs->last->next : &jobs->first) = more.first;
    jobs->last = more.last;
}

static inline void kiln_jobs_push(kiln_jobs *jobs, kiln_job *job)
{
    job->next = NULL;
    kiln_jobs_join(jobs, (kiln_jobs){ job, job });
}

/* NULL if there is none. */
static inline kiln_job *kiln_jobs_pop(kiln_jobs *jobs)
{
    kiln_job *job = jobs->first;
    if (job)
        jobs->first = job->next;
    return job;
}
