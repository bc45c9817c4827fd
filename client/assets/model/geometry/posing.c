#include "posing.h"

static kiln_status begin(kiln_posing *posing, kiln_builder *builder, const kiln_pose *pose, kiln_error *err)
{
    const kiln_model_desc desc = kiln_builder_describe(builder);
    if (!posing->rig.locals)
        KILN_TRY(kiln_rig_init(&posing->rig, &desc, err));
    KILN_TRY(kiln_rig_check_pose(&posing->rig, pose, err));
    if (posing->rig.can_hide && !kiln_array_resize(&builder->hidden, desc.node_count))
        return kiln_fail_memory(err);
    return kiln_poser_begin(&posing->poser, &posing->rig, pose) ? KILN_OK : kiln_fail_memory(err);
}

static void store_pose(kiln_poser *poser, kiln_builder *builder)
{
    kiln_poser_solve(poser);
    const affine *node = poser->nodes;
    kiln_array_for_each(mat4s, world, &builder->worlds) {
        memcpy(world, ++node, sizeof *world);
        world->m33 = 1;
    }
    const float *posed = poser->weights;
    kiln_array_for_each(float, weight, &builder->weights)
        *weight = *++posed;
    uint32_t node_number = 0;
    kiln_array_for_each(bool, hidden, &builder->hidden)
        *hidden = kiln_poser_hides(poser, ++node_number);
}

kiln_status kiln_posing_apply(kiln_posing *posing, kiln_builder *builder, const kiln_pose *pose,
                              kiln_error *err)
{
    KILN_TRY(begin(posing, builder, pose, err));
    store_pose(&posing->poser, builder);
    return KILN_OK;
}

kiln_status kiln_posing_bend(kiln_posing *posing, kiln_builder *builder, mat4s bend, kiln_error *err)
{
    KILN_TRY(begin(posing, builder, &(kiln_pose){ 0 }, err));
    kiln_joint joint = { .mode = KILN_JOINT_ADDED };
    memcpy(joint.transform, &bend, sizeof joint.transform);
    kiln_array_for_each(const uint32_t, roles, &builder->roles) {
        joint.node++;
        if (*roles & KILN_ASSET_NODE_JOINT)
            kiln_poser_set_joint(&posing->poser, &joint);
    }
    store_pose(&posing->poser, builder);
    return KILN_OK;
}

void kiln_posing_finish(kiln_posing *posing)
{
    kiln_poser_finish(&posing->poser);
    kiln_rig_finish(&posing->rig);
}
