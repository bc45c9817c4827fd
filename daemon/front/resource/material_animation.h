/* material_animation.h: the materials that a model's clips move. A posed entity draws with its own copies of
 * them, which borrow all that the originals hold. Redefining an original has the entities posed again. */
#pragma once

#include "material.h"
#include "rig.h"

/* Zero moves nothing. It points into the model's rig, and at materials that the model holds. */
typedef struct {
    KILN_ARRAY(struct kiln_moved_material) materials;
    KILN_ARRAY(struct kiln_material_channel) channels;
} kiln_material_animation;

/* Adds a channel that comes before those already added. False if memory runs out. */
bool kiln_material_animation_prepend(kiln_material_animation *motion, const kiln_channel *channel,
                                     material_resource *material);
/* A material's place among the moved ones, counted from 1, or 0. Ask before another motion is built. */
uint32_t kiln_material_animation_find(const kiln_material_animation *motion,
                                      const material_resource *material);
/* What posing one entity costs, in the units of KILN_MAX_POSED. */
size_t kiln_material_animation_effort(const kiln_material_animation *motion);
/* Appends a material_resource to `copies` for each moved material. False if memory runs out. */
bool kiln_material_animation_pose(const kiln_material_animation *motion, const kiln_rig *rig,
                                  const kiln_pose *pose, kiln_material_array *copies);
size_t kiln_material_animation_bytes(const kiln_material_animation *motion);
void kiln_material_animation_finish(kiln_material_animation *motion);
