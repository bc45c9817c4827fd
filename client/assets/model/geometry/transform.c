#include "transform.h"

#include "motion.h"
#include "vectors.h"

kiln_affine kiln_affine_translation(const double by[3])
{
    return (kiln_affine){ { { 1, 0, 0, by[0] }, { 0, 1, 0, by[1] }, { 0, 0, 1, by[2] } } };
}

kiln_affine kiln_affine_scaling(const double by[3])
{
    return (kiln_affine){ { { by[0], 0, 0, 0 }, { 0, by[1], 0, 0 }, { 0, 0, by[2], 0 } } };
}

kiln_affine kiln_affine_rotation(const double axis[3], double degrees)
{
    const double length = sqrt(axis[0] * axis[0] + axis[1] * axis[1] + axis[2] * axis[2]);
    if (length == 0 || degrees == 0)
        return KILN_AFFINE_IDENTITY;
    const double x = axis[0] / length, y = axis[1] / length, z = axis[2] / length;
    const double s = sin(degrees * M_PI / 180), c = cos(degrees * M_PI / 180), t = 1 - c;
    return (kiln_affine){ { { t * x * x + c, t * x * y - s * z, t * x * z + s * y, 0 },
                            { t * x * y + s * z, t * y * y + c, t * y * z - s * x, 0 },
                            { t * x * z - s * y, t * y * z + s * x, t * z * z + c, 0 } } };
}

kiln_affine kiln_affine_multiply(kiln_affine left, kiln_affine right)
{
    kiln_affine product = { 0 };
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++)
            for (int i = 0; i < 3; i++)
                product.rows[row][column] += left.rows[row][i] * right.rows[i][column];
        product.rows[row][3] += left.rows[row][3];
    }
    return product;
}

kiln_affine kiln_affine_in_metres(kiln_affine turn, double metres)
{
    return metres > 0 ? kiln_affine_multiply(kiln_affine_scaling((double[]){ metres, metres, metres }), turn)
                      : turn;
}

kiln_dvec3 kiln_affine_apply(const kiln_affine *transform, const double point[3])
{
    kiln_dvec3 moved;
    for (int i = 0; i < 3; i++) {
        const double *row = transform->rows[i];
        moved.raw[i] = row[0] * point[0] + row[1] * point[1] + row[2] * point[2] + row[3];
    }
    return moved;
}

kiln_affine kiln_affine_from_columns(const double *values)
{
    kiln_affine transform;
    for (size_t row = 0; row < 3; row++)
        for (size_t column = 0; column < 4; column++)
            transform.rows[row][column] = values[4 * column + row];
    return transform;
}

kiln_affine kiln_matrix_affine(mat4s matrix)
{
    double values[16];
    for (int i = 0; i < 16; i++)
        values[i] = kiln_matrix_floats(&matrix)[i];
    return kiln_affine_from_columns(values);
}

mat4s kiln_affine_matrix(kiln_affine transform)
{
    mat4s matrix = glms_mat4_identity();
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            matrix.raw[column][row] = (float)transform.rows[row][column];
    return matrix;
}

static mat4s trs_matrix(kiln_trs trs)
{
    return glms_scale(glms_quat_rotate(glms_translate_make(trs.translation), trs.rotation), trs.scale);
}

/* Files round their matrices to six digits or fewer. */
static bool has_square_axes(mat4s matrix)
{
    const float tolerance = 1e-3F;
    for (int i = 0; i < 3; i++)
        if (fabsf(glms_vec3_dot(glms_vec3_normalize(glms_vec3(matrix.col[i])),
                                glms_vec3_normalize(glms_vec3(matrix.col[(i + 1) % 3])))) > tolerance)
            return false;
    return true;
}

kiln_placement kiln_affine_placement(kiln_affine transform)
{
    const mat4s matrix = kiln_affine_matrix(transform);
    kiln_placement placement = { kiln_matrix_trs(matrix), glms_mat4_identity() };
    if (has_square_axes(matrix))
        return placement;
    kiln_trs *trs = &placement.trs;
    trs->rotation = glms_quat_normalize(trs->rotation);
    const mat4s shear = glms_mat4_mul(matrix, glms_mat4_inv(trs_matrix(*trs)));
    if (kiln_count_finite(kiln_matrix_floats(&shear), 16) == 16)
        placement.shear = kiln_matrix_make_affine(shear);
    return placement;
}

bool kiln_placement_is_sheared(const kiln_placement *placement)
{
    return !kiln_matrix_is_identity(placement->shear);
}

uint32_t kiln_builder_add_placed_node(kiln_builder *builder, uint32_t parent, kiln_placement rest,
                                      const char *name)
{
    const uint32_t node = kiln_builder_add_trs_node(builder, parent, rest.trs, name);
    if (!node || !kiln_placement_is_sheared(&rest))
        return node;
    const mat4s world =
        glms_mat4_mul(kiln_builder_world(builder, parent), glms_mat4_mul(rest.shear, trs_matrix(rest.trs)));
    if (kiln_count_finite(kiln_matrix_floats(&world), 16) < 16)
        kiln_builder_fail(builder, KILN_ERR_FILE, "the transform of node \"%s\" is not finite", name);
    memcpy(builder->nodes.items[node - 1].transform, &rest.shear, sizeof rest.shear);
    builder->worlds.items[node - 1] = world;
    return node;
}
