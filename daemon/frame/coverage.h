/* coverage.h: about how many pixels triangles cover, for judging how long they will take. */
#pragma once

#include "vector.h"

/* Sampling must cost little beside the driver's own work on each primitive, which on a GPU is none. */
static inline uint32_t kiln_coverage_samples(uint32_t count, bool software)
{
    const uint32_t samples = software ? 8 + count / 64 : 1 + count / 1024;
    return samples < count ? samples : count;
}

static inline uint32_t kiln_coverage_sample(uint32_t index, uint32_t samples, uint32_t count)
{
    return (uint32_t)((2 * index + 1ULL) * count / (2ULL * samples));
}

static inline float kiln_area_within(box bounds, f4 size)
{
    const f4 extent = max4(min4(bounds.max, size) - max4(bounds.min, (f4){ 0 }), (f4){ 0 });
    return extent[0] * extent[1];
}

/* Its corners are in pixels, of a picture of this size. */
static inline float kiln_flat_triangle_pixels(const f4 corners[3], f4 size)
{
    const f4 a = corners[1] - corners[0], b = corners[2] - corners[0];
    const box bounds = { min4(min4(corners[0], corners[1]), corners[2]),
                         max4(max4(corners[0], corners[1]), corners[2]) };
    return fminf(fabsf(a[0] * b[1] - a[1] * b[0]) / 2, kiln_area_within(bounds, size));
}

/* Its corners are in clip space. One that the near plane cuts is taken to fill half of the bounds of the
 * rest. */
static inline float kiln_triangle_pixels(const f4 clip[3], f4 size)
{
    f4 corners[3];
    box bounds = BOX_EMPTY;
    bool is_cut = false;
    for (size_t i = 0; i < 3; i++) {
        const f4 from = clip[i], to = clip[(i + 1) % 3];
        const float inside = from[3] - from[2], next_inside = to[3] - to[2];
        corners[i] = (from / from[3] + 1) * size / 2;
        if (inside > 0)
            bounds = box_join(bounds, (box){ corners[i], corners[i] });
        if ((inside > 0) != (next_inside > 0)) {
            const f4 cut = mix4(from, to, inside / (inside - next_inside)),
                     pixel = (cut / fmaxf(cut[3], 1e-9F) + 1) * size / 2;
            bounds = box_join(bounds, (box){ pixel, pixel });
        }
        is_cut |= !(inside > 0);
    }
    return is_cut ? kiln_area_within(bounds, size) / 2 : kiln_flat_triangle_pixels(corners, size);
}
