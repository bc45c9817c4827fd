/* scene.h: a frame's records, read and checked whole before anything is drawn. */
#pragma once

#include "layer.h"

typedef struct {
    kiln_store *store;
    double time_s; /* NaN if it has none */
    kiln_layer own;
    kiln_buffer views; /* kiln_view */
} kiln_scene;

/* The scene then points into the body. Without `contents`, only the time and the views are read. */
kiln_status kiln_scene_read(kiln_scene *scene, kiln_store *store, kiln_blob body, bool contents,
                            kiln_error *err);
void kiln_scene_finish(kiln_scene *scene);
