#include "euler.h"

static const int axes[KILN_EULER_ORDERS][3] = { { 0, 1, 2 }, { 0, 2, 1 }, { 1, 2, 0 },
                                                { 1, 0, 2 }, { 2, 0, 1 }, { 2, 1, 0 } };

kiln_affine kiln_euler_matrix(kiln_dvec3 degrees, kiln_euler_order order)
{
    kiln_affine turn = KILN_AFFINE_IDENTITY;
    for (int i = 0; i < 3; i++) {
        const int axis = axes[order][i];
        const double about[3] = { axis == 0, axis == 1, axis == 2 };
        turn = kiln_affine_multiply(kiln_affine_rotation(about, degrees.raw[axis]), turn);
    }
    return turn;
}

/* The last angle is found with the first taken out, so that the two still agree in gimbal lock. */
kiln_dvec3 kiln_euler_angles(kiln_affine rotation, kiln_euler_order order)
{
    const int i = axes[order][0], j = axes[order][1], k = axes[order][2];
    const double sign = j == (i + 1) % 3 ? 1 : -1, to_degrees = sign * 180 / M_PI;
    const double *x = rotation.rows[i], *y = rotation.rows[j], *z = rotation.rows[k];
    const double first = atan2(z[j], z[k]), s = sin(first), c = cos(first);
    kiln_dvec3 degrees;
    degrees.raw[i] = to_degrees * first;
    degrees.raw[j] = to_degrees * atan2(-z[i], hypot(z[j], z[k]));
    degrees.raw[k] = to_degrees * atan2(s * x[k] - c * x[j], c * y[j] - s * y[k]);
    return degrees;
}

kiln_affine kiln_rotation_inverse(kiln_affine rotation)
{
    kiln_affine inverse = { 0 };
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            inverse.rows[row][column] = rotation.rows[column][row];
    return inverse;
}

versors kiln_rotation_quaternion(kiln_affine rotation)
{
    const versors q = glms_mat4_quat(kiln_affine_matrix(rotation));
    return q.w < 0 ? (versors){ { -q.x, -q.y, -q.z, -q.w } } : q;
}

kiln_affine kiln_rotation_share(kiln_affine rotation, double share)
{
    const versors q = kiln_rotation_quaternion(rotation);
    const double degrees = glm_deg(2 * atan2f(glms_quat_imaglen(q), q.w));
    return kiln_affine_rotation((double[]){ q.x, q.y, q.z }, share * degrees);
}
