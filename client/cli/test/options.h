/* options.h: what the command line asks of `kiln test`. */
#pragma once

#include "cli.h"

enum { TEST_MAX_JOBS = 16 };

typedef struct {
    const cli_run *run;
    const char *suite;       /* a file or a folder */
    const char *baselines;   /* NULL leaves it to the suite */
    const char *report;      /* NULL for none */
    json_t *names, *filters; /* arrays of strings */
    uint32_t shard[2];       /* I from 1, and N */
    uint32_t jobs;
    bool update, list, merge, allow_warnings;
    cli_list mounts;
    cli_settings settings;
} test_options;
