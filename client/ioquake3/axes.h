/* axes.h: the game's x, y and z are Kiln's z, x and y, so that an attached editor finds the floor below it.
 */
#pragma once

#include "engine.h"

static inline vec3s to_kiln(vec3s v)
{
    return (vec3s){ { v.y, v.z, v.x } };
}

static inline vec3s from_kiln(const float v[3])
{
    return (vec3s){ { v[2], v[0], v[1] } };
}

static inline void store_vector(float out[3], vec3s theirs)
{
    memcpy(out, to_kiln(theirs).raw, sizeof(vec3s));
}

/* The matrix whose columns are these of the game's vectors. */
static inline mat4s kiln_matrix(vec3s x, vec3s y, vec3s z, vec3s origin)
{
    return (mat4s){ .col = { glms_vec4(to_kiln(x), 0), glms_vec4(to_kiln(y), 0), glms_vec4(to_kiln(z), 0),
                             glms_vec4(to_kiln(origin), 1) } };
}

/* The transform of a model, whose own axes are turned too. */
static inline mat4s placement(vec3s origin, const vec3s axes[3])
{
    return kiln_matrix(axes[1], axes[2], axes[0], origin);
}

/* A unit vector across this one, as the game picks it: toward the first axis that it has least of. */
static inline vec3s perpendicular(vec3s unit)
{
    int least = 0;
    for (int axis = 1; axis < 3; axis++)
        least = fabsf(unit.raw[axis]) < fabsf(unit.raw[least]) ? axis : least;
    vec3s across = glms_vec3_scale(unit, -unit.raw[least]);
    across.raw[least] += 1;
    return glms_vec3_normalize(across);
}
