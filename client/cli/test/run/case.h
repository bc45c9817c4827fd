/* case.h: one case as it runs: its baseline, judged by the suite's rules, and its result. */
#pragma once

#include "test/suite/suite.h"

#include <kiln/baseline.h>

/* What every case of a run shares. */
typedef struct {
    const test_options *options;
    const test_suite *suite;
    const char *driver;
} test_setup;

typedef struct {
    const test_setup *setup;
    const test_case *subject;
    kiln_baseline *baseline;
    double start_s;
} test_run;

/* Close the run's baseline even if this fails. */
kiln_status test_run_start(test_run *run, const test_setup *setup, const test_case *subject, kiln_error *err);
/* Adds the spec's limits to the picture. `mask` is NULL for the spec's. */
kiln_status test_run_judge(const test_run *run, kiln_picture picture, json_t *mask, kiln_error *err);
/* Gives its line of results.jsonl. `failure` is what stopped it, or NULL. */
json_t *test_run_conclude(const test_run *run, const kiln_error *failure);
