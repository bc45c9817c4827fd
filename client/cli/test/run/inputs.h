/* inputs.h: the files of a case of models, and reading them as a scene. */
#pragma once

#include "case.h"

#include <kiln/scene.h>

typedef struct {
    const test_spec *spec;
    const char **paths; /* its files, animations and mounts, and then the folders that they may read */
    size_t count, file_count, mount_count;
    const json_t *scene, *variant; /* for every file; NULL for its default */
} test_inputs;

/* Finish them even if this fails. */
kiln_status test_inputs_init(test_inputs *inputs, const test_run *run, kiln_error *err);
void test_inputs_finish(test_inputs *inputs);

/* A scene or a variant that is given here is for the first file alone. Destroy *out even if this fails. */
kiln_status test_inputs_read(const test_inputs *inputs, const json_t *scene, const json_t *variant,
                             kiln_scene **out, kiln_error *err);
