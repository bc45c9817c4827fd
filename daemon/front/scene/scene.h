/* scene.h: what a frame shows: its own layer, the other layers of its stage, and its text and 2D. All of it
 * is checked before anything is drawn. */
#pragma once

#include "layer.h"
#include "overlay_items.h"
#include "submission.h"

/* Zero is ready for use. */
typedef struct {
    kiln_store *store;
    kiln_submission *submission;
    kiln_layer *own;
    kiln_layer_array layers;
    box bounds; /* of them all */
    kiln_overlay_items overlay;
    kiln_vertex_source vertices; /* while it is built */
} kiln_scene;

/* `stage` has the layers to show, in order, with NULL in the place of the frame's own. Unless its layer is to
 * stay on a stage, the scene points into the submission's body. It holds resources until its own layer
 * releases them. */
kiln_status kiln_scene_build(kiln_scene *scene, kiln_store *store, kiln_submission *submission,
                             const kiln_layer_array *stage, kiln_error *err);
/* The layer whose view's surroundings a view borrows, or NULL. */
const kiln_layer *kiln_scene_host(const kiln_scene *scene, const kiln_view *view);
void kiln_scene_finish(kiln_scene *scene);
