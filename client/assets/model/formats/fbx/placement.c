/* placement.c: a model's transform. In order, a point is scaled about the scaling pivot, moved by the scaling
 * offset, turned about the rotation pivot, and moved by the rotation offset and the translation. The turn is
 * the inverse of the post-rotation, then the rotation, then the pre-rotation. */
#include "fbx.h"

enum { SCALE_AFTER_ROTATION = 0, SCALE_AS_A_MATRIX = 1, SCALE_BUT_NOT_THE_PARENTS = 2 };

typedef struct kiln_fbx_pivots {
    kiln_dvec3 rotation_offset, rotation_pivot, scaling_offset, scaling_pivot;
    kiln_affine pre_rotation, post_rotation_inverse;
    uint32_t inherit_type;
} kiln_fbx_pivots;

/* The rotation order does not apply to these. */
static kiln_affine euler_property(const kiln_fbx_object *model, const char *name)
{
    return kiln_euler_matrix(kiln_fbx_vector(model, name, 0), KILN_EULER_XYZ);
}

kiln_affine kiln_fbx_geometric_transform(const kiln_fbx_object *model)
{
    const kiln_affine turned =
        kiln_affine_multiply(euler_property(model, "GeometricRotation"),
                             kiln_affine_scaling(kiln_fbx_vector(model, "GeometricScaling", 1).raw));
    return kiln_affine_multiply(
        kiln_affine_translation(kiln_fbx_vector(model, "GeometricTranslation", 0).raw), turned);
}

static kiln_fbx_pivots read_pivots(const kiln_fbx_object *model, kiln_euler_order *order)
{
    kiln_fbx_pivots pivots = {
        .rotation_offset = kiln_fbx_vector(model, "RotationOffset", 0),
        .rotation_pivot = kiln_fbx_vector(model, "RotationPivot", 0),
        .scaling_offset = kiln_fbx_vector(model, "ScalingOffset", 0),
        .scaling_pivot = kiln_fbx_vector(model, "ScalingPivot", 0),
        .pre_rotation = KILN_AFFINE_IDENTITY,
        .post_rotation_inverse = KILN_AFFINE_IDENTITY,
        .inherit_type = kiln_fbx_index(kiln_fbx_scalar(model, "InheritType", SCALE_AS_A_MATRIX)),
    };
    if (kiln_fbx_scalar(model, "RotationActive", 1) == 0 ||
        kiln_fbx_scalar(model, "RotationSpaceForLimitOnly", 0) != 0)
        return pivots;
    pivots.pre_rotation = euler_property(model, "PreRotation");
    pivots.post_rotation_inverse = kiln_rotation_inverse(euler_property(model, "PostRotation"));
    const uint32_t stated = kiln_fbx_index(kiln_fbx_scalar(model, "RotationOrder", KILN_EULER_XYZ));
    *order = stated < KILN_EULER_ORDERS ? stated : KILN_EULER_XYZ;
    return pivots;
}

bool kiln_fbx_compensates(const kiln_fbx_node *node)
{
    const uint32_t type = node->pivots->inherit_type;
    return node->parent && (type == SCALE_AFTER_ROTATION || type == SCALE_BUT_NOT_THE_PARENTS);
}

static kiln_dvec3 value_at(const kiln_fbx_node *node, kiln_fbx_movable property, double time_s)
{
    return kiln_fbx_value_at(node->model, property, node->rest[property], time_s);
}

static kiln_dvec3 inherited_scale_at(const kiln_fbx_node *node, double time_s);

/* The scale along the node's own axes, given its parent's. */
static kiln_dvec3 compound_scale(const kiln_fbx_node *node, kiln_dvec3 parents, double time_s)
{
    kiln_dvec3 scale = value_at(node, KILN_FBX_SCALING, time_s), taken_back = { { 1, 1, 1 } };
    if (node->pivots->inherit_type == SCALE_BUT_NOT_THE_PARENTS)
        taken_back = value_at(node->parent, KILN_FBX_SCALING, time_s);
    for (int i = 0; i < 3; i++)
        scale.raw[i] *= taken_back.raw[i] == 0 ? 1 : parents.raw[i] / taken_back.raw[i];
    return scale;
}

static kiln_dvec3 compute_inherited_scale(const kiln_fbx_node *node, double time_s)
{
    return kiln_fbx_compensates(node) ? compound_scale(node, inherited_scale_at(node->parent, time_s), time_s)
                                      : value_at(node, KILN_FBX_SCALING, time_s);
}

static kiln_dvec3 inherited_scale_at(const kiln_fbx_node *node, double time_s)
{
    return node->is_rescaled ? compute_inherited_scale(node, time_s) : node->inherited_scale;
}

static kiln_affine rotation_at(const kiln_fbx_node *node, double time_s)
{
    const kiln_affine turn =
        kiln_euler_matrix(value_at(node, KILN_FBX_ROTATION, time_s), node->rotation_order);
    return kiln_affine_multiply(node->pivots->pre_rotation,
                                kiln_affine_multiply(turn, node->pivots->post_rotation_inverse));
}

/* The parent's scale is taken out before the node turns, and what it inherits is put back after. A parent
 * that is stretched evenly leaves no shear. */
static void compensate(const kiln_fbx_node *node, double time_s, kiln_placement *placement)
{
    const double tolerance = 1e-5;
    const kiln_dvec3 parents = inherited_scale_at(node->parent, time_s);
    if (parents.raw[0] * parents.raw[1] * parents.raw[2] == 0)
        return;
    const kiln_dvec3 scale = compound_scale(node, parents, time_s);
    for (int i = 0; i < 3; i++) {
        const double ratio = parents.raw[i] / parents.raw[0],
                     stretch = fabs(ratio - 1) < tolerance ? 1 : ratio;
        placement->shear.raw[i][i] = (float)(1 / stretch);
        placement->trs.translation.raw[i] *= (float)stretch;
        placement->trs.scale.raw[i] = (float)(scale.raw[i] / parents.raw[i] * stretch);
    }
}

/* Where the node's origin ends up, once it is scaled and turned about its pivots. */
static kiln_dvec3 origin_at(const kiln_fbx_node *node, const kiln_affine *turn, double time_s)
{
    const kiln_fbx_pivots *p = node->pivots;
    const kiln_dvec3 scale = value_at(node, KILN_FBX_SCALING, time_s);
    double arm[3];
    for (int i = 0; i < 3; i++)
        arm[i] = p->scaling_pivot.raw[i] * (1 - scale.raw[i]) + p->scaling_offset.raw[i] -
                 p->rotation_pivot.raw[i];
    const kiln_dvec3 turned = kiln_affine_apply(turn, arm);
    kiln_dvec3 origin = value_at(node, KILN_FBX_TRANSLATION, time_s);
    for (int i = 0; i < 3; i++)
        origin.raw[i] += p->rotation_offset.raw[i] + p->rotation_pivot.raw[i] + turned.raw[i];
    return origin;
}

kiln_placement kiln_fbx_placement_at(const kiln_fbx_node *node, double time_s)
{
    const kiln_affine turn = rotation_at(node, time_s);
    const kiln_dvec3 origin = origin_at(node, &turn, time_s),
                     scale = value_at(node, KILN_FBX_SCALING, time_s);
    kiln_placement placement = { .trs.rotation = kiln_rotation_quaternion(turn),
                                 .shear = glms_mat4_identity() };
    for (int i = 0; i < 3; i++) {
        placement.trs.translation.raw[i] = (float)origin.raw[i];
        placement.trs.scale.raw[i] = (float)scale.raw[i];
    }
    if (kiln_fbx_compensates(node))
        compensate(node, time_s, &placement);
    return placement;
}

/* The placement at rest, without its rounding. */
static kiln_affine exact_rest(const kiln_fbx_node *node)
{
    const kiln_placement rounded = kiln_fbx_placement_at(node, 0);
    const kiln_affine turn = rotation_at(node, 0);
    const kiln_dvec3 origin = origin_at(node, &turn, 0);
    kiln_affine exact;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++)
            exact.rows[row][column] =
                rounded.shear.raw[row][row] * turn.rows[row][column] * rounded.trs.scale.raw[column];
        exact.rows[row][3] = origin.raw[row];
    }
    return exact;
}

void kiln_fbx_read_rest(kiln_fbx *fbx, kiln_fbx_node *node)
{
    node->pivots = KILN_NEW(kiln_fbx_pivots, &fbx->arena, 1);
    if (!node->pivots)
        return;
    *node->pivots = read_pivots(node->model, &node->rotation_order);
    node->rest[KILN_FBX_TRANSLATION] = kiln_fbx_vector(node->model, "Lcl Translation", 0);
    node->rest[KILN_FBX_ROTATION] = kiln_fbx_vector(node->model, "Lcl Rotation", 0);
    node->rest[KILN_FBX_SCALING] = kiln_fbx_vector(node->model, "Lcl Scaling", 1);
    node->inherited_scale = compute_inherited_scale(node, 0);
    if (node->parent)
        node->world = kiln_affine_multiply(node->parent->world, exact_rest(node));
}
