/* model.h: a model: its parts, its rig, and where the parts are in a pose. */
#pragma once

#include "deform.h"
#include "material_animation.h"
#include "part_ids.h"

typedef struct {
    mesh_resource *mesh;
    material_resource *material; /* may be NULL */
    uint32_t node, first_bone, first_morph;
    float min_px, max_px;    /* the second may be infinite */
    uint32_t moved_material; /* its place in the model's material_animation, from 1; 0 if no clip moves it */
} model_part;

typedef struct {
    kiln_resource base;
    KILN_ARRAY(model_part) parts;
    kiln_rig rig;
    kiln_material_animation material_animation;
    struct kiln_world *world; /* may be NULL */
    kiln_part_ids node_ids, material_ids;
    bool has_levels;
    uint64_t defined_at; /* the serial of the last layer read by then */

    /* At rest, as of the store's geometry_version. */
    uint64_t version;
    kiln_part_pose_array rest; /* one for each part */
    kiln_pose_data rest_data;
    box bounds;
    uint64_t triangles; /* of its finest level */
    bool unbounded;     /* a mesh has opted out of culling */
    bool has_points;
} model_resource;

/* Points may have a size, and so may be seen when their model's bounds are not. */
static inline bool kiln_model_may_leave_bounds(const model_resource *model)
{
    return model->unbounded || model->has_points;
}

kiln_status kiln_model_define(const kiln_change *change, kiln_error *err);
/* Brings the pose at rest up to date, and fails if a mesh cannot be drawn. */
kiln_status kiln_model_refresh(model_resource *model, kiln_error *err);
/* Adds a kiln_part_pose to `parts` for each part of a fresh model, from a solved poser. `bounds` is in the
 * model's space. False if memory runs out. */
bool kiln_model_pose(const model_resource *model, const kiln_poser *poser, kiln_part_pose_array *parts,
                     kiln_pose_data *data, box *bounds);
