/* directions.h: four directions at once, one in each lane. They may have any length but 0. */
#pragma once

#include "vector.h"

#define WHOLE4(v) __builtin_convertvector(v, i4)
#define FLOAT4(v) __builtin_convertvector(v, f4)

typedef struct {
    f4 x, y, z;
} kiln_directions;

static inline kiln_directions kiln_directions_turn(const affine *m, kiln_directions d)
{
    return (kiln_directions){ d.x * m->x[0] + d.y * m->y[0] + d.z * m->z[0],
                              d.x * m->x[1] + d.y * m->y[1] + d.z * m->z[1],
                              d.x * m->x[2] + d.y * m->y[2] + d.z * m->z[2] };
}
