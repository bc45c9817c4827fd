/* suite.h: a suite file, or a folder of models, as a list of cases. Threads may share it once it is read. */
#pragma once

#include "disk.h"
#include "spec.h"
#include "test/options.h"

typedef enum {
    TEST_CASE_FILE,      /* named alone */
    TEST_CASE_FOUND,     /* matched by a glob */
    TEST_CASE_UNMATCHED, /* a glob that matches nothing */
    TEST_CASE_ORPHAN,    /* a baseline that this suite wrote, for a case that it no longer has */
    TEST_CASE_STRAY      /* the same, but nobody can tell who wrote it */
} test_case_kind;

typedef struct {
    char *name;            /* UTF-8, and unique */
    char *path;            /* of the file, the glob or the orphan's folder */
    const test_spec *spec; /* NULL for an orphan or a stray */
    test_case_kind kind;
    char *searched; /* the folder in which a glob found it; else NULL */
} test_case;

typedef struct {
    const char *path;
    kiln_disk_path root; /* where its paths start from */
    kiln_disk_path baselines;
    json_t *json;
    test_spec defaults, *specs; /* one for each entry */
    size_t spec_count;
    test_case *cases; /* in the suite's order, and orphans last */
    size_t count;
    json_t *indices;     /* of the cases, by name */
    json_t *passed_over; /* as keys: the files that a glob matched, and that are neither cases nor of use to
                            one */
    bool has_unmatched;  /* then its assets may only be out of reach, so orphans are not removed unasked */
} test_suite;

/* Needs no daemon. Finish the suite even if this fails. */
kiln_status test_suite_init(test_suite *suite, const test_options *options, kiln_error *err);
void test_suite_finish(test_suite *suite);

bool test_case_is_recording(const test_case *subject);
/* NULL if there is none. */
test_case *test_suite_find(const test_suite *suite, const char *name);
/* A path as a suite writes it, with either kind of slash. */
kiln_status test_suite_path(kiln_disk_path out, const char *root, const char *written, kiln_error *err);
/* Puts the suite's file and the spec's entry in front of a failure's message. */
kiln_status test_suite_prefix_error(const test_suite *suite, const test_spec *spec, kiln_status status,
                                    kiln_error *err);
