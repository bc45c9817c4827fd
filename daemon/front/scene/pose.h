/* pose.h: the entities of a layer that move or ride. They are noted as they are read, and each is posed
 * once, after the joints and weights that follow it. */
#pragma once

#include "layer.h"

/* Checks the pose and the parent of the layer's latest entity, and notes it. */
kiln_status kiln_layer_note_pose(kiln_layer *layer, const kiln_entity *entity, kiln_error *err);
/* A record of joints, of weights or of part changes. */
kiln_status kiln_layer_read_pose_edits(kiln_layer *layer, const kiln_record *record, kiln_error *err);
kiln_status kiln_layer_read_inputs(kiln_layer *layer, const kiln_record *record, kiln_error *err);
kiln_status kiln_layer_read_portal_changes(kiln_layer *layer, const kiln_record *record, kiln_error *err);
/* Poses all that were noted, and sets their bounds. */
kiln_status kiln_layer_pose(kiln_layer *layer, kiln_error *err);
/* The registry's poser, solved for the pose of any entity. NULL if memory runs out. */
const kiln_poser *kiln_layer_solve_pose(const kiln_layer *layer, const layer_entity *entity);
