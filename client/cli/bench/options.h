/* options.h: what the flags of `kiln bench` ask for. */
#pragma once

#include "cli.h"

#include <kiln/record.h>

/* A count that no flag has given, where 0 has a meaning. */
#define BENCH_UNSET UINT32_MAX

/* A field of moving things: the scene `custom`, and each step of `sweep`. */
typedef struct {
    uint32_t entities, triangles, materials;
    double in_view; /* the share of the entities */
    double cover;   /* their area in the picture over the picture's, counting overlaps twice */
} bench_shape;

typedef struct {
    bool json, lockstep, brief, no_op;
    uint32_t driver_threads, device; /* or BENCH_UNSET */
    uint32_t frames, rounds;         /* 0 fits them to the time */
    double seconds;                  /* for the whole run; 0 picks it */
    double client_work_ms, client_sleep_ms;
    uint32_t size[2]; /* 0 leaves each scene its own */
    const char *model, *trace, *image_dir;
    const char *recording_path;
    kiln_recording *recording; /* NULL unless one is named */
    cli_settings settings;
    bench_shape shape;
} bench_options;
