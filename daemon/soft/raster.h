/* raster.h: finds the nearest triangle at each sample, by the rules that OpenGL's rasterisers follow.
 *
 * raster.c is compiled once for any CPU and once for AVX2. Both give the same answers. */
#pragma once

#include "frame.h"

enum { KILN_SUBPIXELS = 256, KILN_BLOCK_WIDTH = 4, KILN_BLOCK_HEIGHT = 2 };
enum { KILN_RASTER_REACH = 30000 }; /* no vertex may be more pixels than this from the picture's corner */

/* One of the samples of each of eight pixels, row by row. All 0 is empty. */
typedef struct {
    float z[8];
    uint32_t triangle[8];
} kiln_block;

typedef struct {
    kiln_block *blocks; /* row by row, with those of the same pixels together */
    uint32_t width, height, samples, columns;
    uint32_t top; /* rows above it, which are whole blocks, are left alone */
} kiln_raster;

/* The triangles are numbered from `first`. Those that are clockwise on the screen are left out unless
 * `two_sided`, and of two that are equally near the later shows. */
typedef void kiln_rasterise(const kiln_raster *raster, const kiln_point *points, const uint32_t *indices,
                            uint32_t count, uint32_t first, bool two_sided);

kiln_rasterise kiln_rasterise_plain, kiln_rasterise_avx2;

/* The standard pattern of four, in subpixels from the middle of the pixel. */
static const int32_t kiln_sample_x[4] = { -32, 96, -96, 32 }, kiln_sample_y[4] = { -96, -32, 32, 96 };

/* From clip space, where `half` is half the picture's size. `pixel` gets its place before it is snapped. */
static inline kiln_point kiln_point_of(f4 clip, float inverse_w, f4 half, f4 *pixel)
{
    const f4 reach = (f4){ 0 } + KILN_RASTER_REACH;
    *pixel = min4(max4(clip * inverse_w * half + half - 0.5F, -reach), reach);
    /* Adding and taking away this much rounds to a whole number. */
    const f4 big = (f4)(((i4)*pixel & INT32_MIN) | 0x4b000000);
    const i4 snapped = __builtin_convertvector(*pixel * (float)KILN_SUBPIXELS + big - big, i4);
    return (kiln_point){ snapped[0], snapped[1], clip[2] * inverse_w };
}

static inline kiln_block *kiln_raster_block(const kiln_raster *raster, uint32_t x, uint32_t y)
{
    return raster->blocks +
           ((size_t)(y / KILN_BLOCK_HEIGHT) * raster->columns + x / KILN_BLOCK_WIDTH) * raster->samples;
}

static inline uint32_t kiln_raster_lane(uint32_t x, uint32_t y)
{
    return y % KILN_BLOCK_HEIGHT * KILN_BLOCK_WIDTH + x % KILN_BLOCK_WIDTH;
}
