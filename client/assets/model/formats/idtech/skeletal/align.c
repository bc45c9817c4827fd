/* Horn's method: the best rotation is the leading eigenvector of a 4 by 4 matrix, as a quaternion. */
#include "align.h"

/* Each doubles the power of the matrix. This many tell apart eigenvalues that differ by 1 part in 10^8, and
 * take closer ones, which rounding alone could have parted, as equal. */
enum { SQUARINGS = 32 };

/* Points that spread less than this share of their distance from the origin, squared, are one point. */
#define LEAST_SPREAD 1e-11

void kiln_alignment_add(kiln_alignment *sums, vec3s from, vec3s to, double weight)
{
    sums->weight += weight;
    for (int i = 0; i < 3; i++) {
        sums->from[i] += weight * from.raw[i];
        sums->to[i] += weight * to.raw[i];
        sums->from_squared += weight * from.raw[i] * from.raw[i];
        sums->to_squared += weight * to.raw[i] * to.raw[i];
        for (int j = 0; j < 3; j++)
            sums->products[i][j] += weight * from.raw[i] * to.raw[j];
    }
}

/* Keeps the trace at 1. */
static void square(double m[4][4])
{
    double squared[4][4] = { 0 }, trace = 0;
    for (int i = 0; i < 4; i++) {
        for (int j = 0; j < 4; j++)
            for (int k = 0; k < 4; k++)
                squared[i][j] += m[i][k] * m[k][j];
        trace += squared[i][i];
    }
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++)
            m[i][j] = squared[i][j] / trace;
}

/* A high power of the matrix projects onto the best rotations. Its last row is what becomes of no rotation,
 * which is the nearest of them unless they are all half turns. `lift` keeps every eigenvalue positive. */
static versors best_rotation(double s[3][3], double lift)
{
    const double trace = s[0][0] + s[1][1] + s[2][2];
    double m[4][4] = { [3][3] = lift + trace };
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < 3; j++)
            m[i][j] = s[i][j] + s[j][i] + (i == j ? lift - trace : 0);
        m[i][3] = m[3][i] = s[(i + 1) % 3][(i + 2) % 3] - s[(i + 2) % 3][(i + 1) % 3];
    }
    for (int i = 0; i < SQUARINGS; i++)
        square(m);
    int row = 3;
    while (row > 0 && m[row][row] < 1e-6)
        row--;
    const double *q = m[row];
    return glms_quat_normalize((versors){ { (float)q[0], (float)q[1], (float)q[2], (float)q[3] } });
}

mat4s kiln_alignment_solve(const kiln_alignment *sums, bool scaled)
{
    mat4s motion = glms_mat4_identity();
    if (!(sums->weight > 0))
        return motion;
    double spread[3][3], from_spread = sums->from_squared, to_spread = sums->to_squared;
    vec3s from, to;
    for (int i = 0; i < 3; i++) {
        from.raw[i] = (float)(sums->from[i] / sums->weight);
        to.raw[i] = (float)(sums->to[i] / sums->weight);
        from_spread -= sums->from[i] * sums->from[i] / sums->weight;
        to_spread -= sums->to[i] * sums->to[i] / sums->weight;
        for (int j = 0; j < 3; j++)
            spread[i][j] = sums->products[i][j] - sums->from[i] * sums->to[j] / sums->weight;
    }
    if (from_spread > LEAST_SPREAD * sums->from_squared && to_spread > LEAST_SPREAD * sums->to_squared) {
        motion = glms_quat_mat4(best_rotation(spread, from_spread + to_spread));
        motion = glms_scale_uni(motion, scaled ? (float)sqrt(to_spread / from_spread) : 1);
    }
    motion.col[3] = glms_vec4(glms_vec3_sub(to, glms_mat4_mulv3(motion, from, 0)), 1);
    return motion;
}
