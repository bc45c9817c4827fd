#include "panorama.h"
#include "array.h"

/* In half turns, to within 1e-5 radians: Abramowitz and Stegun 4.4.47. */
static inline f4 arc_tangent(f4 y, f4 x)
{
    const f4 t = min4(abs4(x), abs4(y)) / (max4(abs4(x), abs4(y)) + FLT_MIN), t2 = t * t;
    const f4 series =
        0.9998660F + t2 * (-0.3302995F + t2 * (0.1801410F + t2 * (-0.0851330F + t2 * 0.0208351F)));
    const f4 octant = t * series * (float)M_1_PI;
    const f4 quadrant = select4(abs4(y) > abs4(x), 0.5F - octant, octant);
    const f4 half = select4(x < 0, 1 - quadrant, quadrant);
    return select4(y < 0, -half, half);
}

KILN_HOT f4 kiln_panorama_sum(const kiln_panorama *panorama, kiln_directions d)
{
    const int32_t width = (int32_t)panorama->width, height = (int32_t)panorama->height;
    f4 level = d.x * d.x + d.z * d.z;
    for (int i = 0; i < 4; i++)
        level[i] = sqrtf(level[i]);
    /* Whole where a texel's middle is, and one more than its number. */
    const f4 x = (1 + arc_tangent(d.z, d.x)) * ((float)width / 2) + 0.5F;
    const f4 y = arc_tangent(level, d.y) * (float)height + 0.5F;
    const i4 column = WHOLE4(x), row = WHOLE4(y);
    const f4 across = x - FLOAT4(column), down = y - FLOAT4(row);
    f4 sum = { 0 };
    for (int i = 0; i < 4; i++) {
        const int32_t left = (column[i] ? column[i] : width) - 1, right = column[i] < width ? column[i] : 0;
        const f4 *above = &panorama->pixels[(size_t)KILN_MAX(row[i] - 1, 0) * width];
        const f4 *below = &panorama->pixels[(size_t)KILN_MIN(row[i], height - 1) * width];
        sum += mix4(mix4(above[left], above[right], across[i]), mix4(below[left], below[right], across[i]),
                    down[i]);
    }
    return sum;
}
