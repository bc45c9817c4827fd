/* scene.h: a frame's records, read and checked whole before anything is drawn, and the layers that it shows.
 */
#pragma once

#include "layer.h"

typedef KILN_ARRAY(kiln_view) kiln_view_array;

typedef struct {
    kiln_store *store;
    double time_s; /* NaN if it has none */
    kiln_view_array views;
    kiln_layer *own;

    /* Set before it is read. */
    bool lasting;                    /* its own layer will outlast the message */
    KILN_ARRAY(kiln_layer *) layers; /* the stage's, with NULL in the place of its own */

    box bounds; /* of them all */
} kiln_scene;

/* Reads only the time and the views. */
kiln_status kiln_scene_skim(kiln_scene *scene, kiln_store *store, kiln_blob body, kiln_error *err);
/* The scene then points into the body, and holds resources until its own layer lets go. */
kiln_status kiln_scene_read(kiln_scene *scene, kiln_store *store, kiln_blob body, kiln_error *err);
/* The layer whose view's surroundings a view borrows, or NULL. */
const kiln_layer *kiln_scene_host(const kiln_scene *scene, const kiln_view *view);
void kiln_scene_finish(kiln_scene *scene);
