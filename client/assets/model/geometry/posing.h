/* posing.h: sets the builder's worlds, weights and hidden nodes, with the evaluator that the daemon uses. */
#pragma once

#include "builder.h"
#include "rig.h"

/* Zero is ready for use. It copies the builder's rig when first used, so that must then be whole. */
typedef struct {
    kiln_rig rig;
    kiln_poser poser;
} kiln_posing;

kiln_status kiln_posing_apply(kiln_posing *posing, kiln_builder *builder, const kiln_pose *pose,
                              kiln_error *err);
/* The rest pose, with this added within every joint. */
kiln_status kiln_posing_bend(kiln_posing *posing, kiln_builder *builder, mat4s bend, kiln_error *err);
void kiln_posing_finish(kiln_posing *posing);
