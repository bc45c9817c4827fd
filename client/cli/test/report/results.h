/* results.h: the results of a run, and the files made from them. They wait on disk, so that pictures take no
 * memory. One thread at a time. */
#pragma once

#include "cli.h"
#include "disk.h"

#include <sys/types.h>

/* In the order of the report. Of two results for one case, the earlier here wins. */
typedef enum { TEST_FAILED, TEST_UPDATED, TEST_REMOVED, TEST_PASSED, TEST_STATUSES } test_status;

extern const char *const test_status_names[TEST_STATUSES];

typedef struct {
    const char *suite, *folder;
    bool is_scratch; /* no files are to be written */
    FILE *spool;
    json_t *rows; /* by name, in the suite's order: [status, place in the spool], or null until it has run */
    size_t counts[TEST_STATUSES];
    size_t outdated;           /* cases that an update would cover better */
    const json_t *passed_over; /* files, as keys; may be NULL */
    double seconds;
} test_results;

/* Makes the folder, which is NULL for no report. Finish the results even if this fails. */
kiln_status test_results_init(test_results *results, const char *suite, const char *folder, kiln_error *err);
void test_results_finish(test_results *results);

/* Keeps a place for a case, which fails if it is given no result. */
kiln_status test_results_expect(test_results *results, const char *name, kiln_error *err);
/* Prints the result unless it is a pass, and takes it over. NULL stands for having run out of memory. */
kiln_status test_results_add(test_results *results, json_t *result, kiln_error *err);
/* Adds those of an earlier run: a results.jsonl, or a folder that has one. */
kiln_status test_results_merge(test_results *results, const char *path, kiln_error *err);

/* Replaces the files, and prints the totals. A case that has no result fails, with this reason. */
kiln_status test_results_publish(test_results *results, const char *why_not_run, kiln_error *err);

/* ---- For the writers of those files ---- */

typedef void test_printer(FILE *out, const json_t *result, void *context);
typedef kiln_status test_writer(const test_results *results, FILE *out, kiln_error *err);

/* Prints the results that have this status or, for TEST_STATUSES, all of them. */
kiln_status test_results_print(const test_results *results, test_status status, test_printer *print,
                               FILE *out, void *context, kiln_error *err);
test_status test_status_of(const json_t *result);
/* Such as "1 failed, 55 passed". */
void test_results_print_totals(const test_results *results, FILE *out);
/* What the totals leave out, as a new list of sentences. They name this many files at most. */
json_t *test_results_notes(const test_results *results, size_t most_files);

test_writer test_write_html, test_write_junit;
