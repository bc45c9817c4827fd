/* baseline.h: a case's accepted pictures, in a folder of its own with baseline.json, which notes their names,
 * their cameras and the driver.
 *
 * A change is whole or absent, even if the process is killed. Its files are written to .writing, which one
 * rename makes .new, and are then moved into place. A reader prefers what is still in .new. */
#pragma once

#include "disk.h"

#include <kiln/image.h>

typedef struct {
    test_path folder;
    json_t *notes; /* NULL if there is no baseline; "pictures" is an object with a key for each */
} test_baseline;

typedef struct {
    char *name; /* of the picture */
    void *bytes;
    size_t size;
} test_png;

/* Finds the folder of the case with this name. */
kiln_status test_baseline_init(test_baseline *baseline, const char *baselines, const char *name,
                               kiln_error *err);
/* Reads the notes, if there are any. */
kiln_status test_baseline_open(test_baseline *baseline, kiln_error *err);
void test_baseline_finish(test_baseline *baseline);

kiln_status test_baseline_read(const test_baseline *baseline, const char *picture, kiln_image *out,
                               kiln_error *err);
/* Ends whatever change was interrupted. Call it before the two below. */
kiln_status test_baseline_tidy(const test_baseline *baseline, kiln_error *err);
/* Replaces the notes and the pictures that have changed, and removes those that the notes no longer name. */
kiln_status test_baseline_write(const test_baseline *baseline, const json_t *notes, const test_png *changed,
                                size_t count, kiln_error *err);
/* Removes the files that the notes name, and the folders below `baselines` that this leaves empty. */
kiln_status test_baseline_remove(const test_baseline *baseline, const char *baselines, kiln_error *err);

typedef kiln_status test_baseline_visitor(void *context, const char *name, const char *folder,
                                          kiln_error *err);
/* May visit a baseline twice. */
kiln_status test_baselines_visit(const char *baselines, test_baseline_visitor *visit, void *context,
                                 kiln_error *err);
