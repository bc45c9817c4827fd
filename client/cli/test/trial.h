/* trial.h: one case as it runs. It is given the pictures, judges them against the baseline or makes them the
 * baseline, and ends as a result, whose form docs/suites.md gives. */
#pragma once

#include "baseline.h"
#include "cameras.h"
#include "suite.h"

/* What every case of a run shares. */
typedef struct {
    const test_options *options;
    const test_suite *suite;
    const char *driver;
} test_setup;

typedef struct {
    const test_setup *setup;
    const test_case *subject;
    test_baseline baseline;
    json_t *notes;            /* of the pictures so far, by name */
    json_t *problems, *shown; /* for the result */
    bool differs;             /* from the baseline, which --update would mend */
    bool blocked;             /* by a problem that it would not */
    bool warned, saw_something;
    test_png *changed; /* under --update, until all the pictures are in */
    size_t changed_count;
    double start_s;
} test_trial;

typedef struct {
    const char *name;
    const kiln_image *image;
    bool is_empty;
    bool may_be_empty; /* so long as another of the case's is not */
    json_t *mask;      /* NULL for the recipe's */
    json_t *camera;    /* the note of it, if there is one */
} test_picture;

/* Follow this with test_trial_conclude or test_trial_finish, even if it fails. */
kiln_status test_trial_init(test_trial *trial, const test_setup *setup, const test_case *subject,
                            kiln_error *err);
void test_trial_finish(test_trial *trial);

/* Fails the case, under --update too. */
void test_trial_block(test_trial *trial, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* The same, unless the suite allows this warning. */
void test_trial_warn(test_trial *trial, const char *warning);
/* The baseline's note of the camera that took a picture. NULL if there is none, or under --update. */
json_t *test_trial_camera(const test_trial *trial, const char *picture);
kiln_status test_trial_judge(test_trial *trial, const test_picture *picture, kiln_error *err);
/* For an orphan: fails it or, under --update, removes its baseline. */
kiln_status test_trial_disown(test_trial *trial, kiln_error *err);
/* Writes the baseline if it should, finishes the trial, and gives its result. */
json_t *test_trial_conclude(test_trial *trial);

/* Whether a picture is all one colour. */
bool test_is_blank(const kiln_image *image);
