/* euler.h: rotations as three angles, in degrees about X, Y and Z. */
#pragma once

#include "transform.h"

/* FBX's numbers. XYZ turns about X first. */
typedef enum {
    KILN_EULER_XYZ,
    KILN_EULER_XZY,
    KILN_EULER_YZX,
    KILN_EULER_YXZ,
    KILN_EULER_ZXY,
    KILN_EULER_ZYX,
    KILN_EULER_ORDERS
} kiln_euler_order;

kiln_affine kiln_euler_matrix(kiln_dvec3 degrees, kiln_euler_order order);
kiln_dvec3 kiln_euler_angles(kiln_affine rotation, kiln_euler_order order);

kiln_affine kiln_rotation_inverse(kiln_affine rotation);
/* Its w is not negative. */
versors kiln_rotation_quaternion(kiln_affine rotation);
/* About the same axis, by a share of the angle. */
kiln_affine kiln_rotation_share(kiln_affine rotation, double share);
