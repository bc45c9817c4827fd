#include "cube.h"
#include "array.h"

#include <stdlib.h>

typedef struct {
    i4 face;
    f4 u, v; /* from 0 to 1 */
} cube_places;

affine kiln_cube_face_frame(uint32_t side, uint32_t face)
{
    /* Across, down, and the middle. */
    static const f4 axes[KILN_CUBE_FACES][3] = {
        { { 0, 0, -1 }, { 0, -1, 0 }, { 1, 0, 0 } }, { { 0, 0, 1 }, { 0, -1, 0 }, { -1, 0, 0 } },
        { { 1, 0, 0 }, { 0, 0, 1 }, { 0, 1, 0 } },   { { 1, 0, 0 }, { 0, 0, -1 }, { 0, -1, 0 } },
        { { 1, 0, 0 }, { 0, -1, 0 }, { 0, 0, 1 } },  { { -1, 0, 0 }, { 0, -1, 0 }, { 0, 0, -1 } },
    };
    const f4 *a = axes[face];
    return (affine){ a[0] * (2 / (float)side), a[1] * (2 / (float)side), a[2] - a[0] - a[1], { 0 } };
}

static inline cube_places places_of(kiln_directions d)
{
    const i4 on_x = abs4(d.x) >= max4(abs4(d.y), abs4(d.z)), on_y = ~on_x & (abs4(d.y) >= abs4(d.z));
    const f4 major = select4(on_x, d.x, select4(on_y, d.y, d.z)), scale = 0.5F / major;
    return (cube_places){ (on_y & 2) | (~on_x & ~on_y & 4) | ((major < 0) & 1),
                          0.5F + select4(on_x, -d.z, d.x) * select4(on_y, abs4(scale), scale),
                          0.5F + select4(on_y, d.z * scale, -d.y * abs4(scale)) };
}

/* One step past an edge is the next face's texel. Past a corner, it is the mean of the three that meet. */
static f4 seamless_texel(const kiln_float_image *level, uint32_t face, int32_t x, int32_t y)
{
    const int32_t side = (int32_t)level->width;
    const int32_t column = KILN_MIN(KILN_MAX(x, 0), side - 1), row = KILN_MIN(KILN_MAX(y, 0), side - 1);
    const f4 nearest = level->texels[(face * side + row) * side + column];
    if (x == column && y == row)
        return nearest;
    if (x != column && y != row)
        return (nearest + seamless_texel(level, face, x, row) + seamless_texel(level, face, column, y)) / 3;
    const affine frame = kiln_cube_face_frame(side, face);
    const kiln_directions middle = { (f4){ 0 } + ((float)x + 0.5F),
                                     (f4){ 0 } + ((float)y + 0.5F),
                                     { 1, 1, 1, 1 } };
    const cube_places next = places_of(kiln_directions_turn(&frame, middle));
    return seamless_texel(level, next.face[0], (int32_t)(next.u[0] * (float)side),
                          (int32_t)(next.v[0] * (float)side));
}

static uint32_t texels_before(uint32_t side, uint32_t level)
{
    uint32_t texels = 0;
    for (; level > 0; level--, side /= 2)
        texels += KILN_CUBE_FACES * (side + 2) * (side + 2);
    return texels;
}

bool kiln_bordered_cube_init(kiln_bordered_cube *cube, const kiln_float_image *from)
{
    f4 *out = reallocarray(NULL, texels_before(from->width, from->levels), sizeof(f4));
    *cube = (kiln_bordered_cube){ from->width, out };
    for (uint32_t i = 0; out && i < from->levels; i++) {
        const kiln_float_image level = kiln_float_image_level(from, i);
        for (uint32_t face = 0; face < KILN_CUBE_FACES; face++)
            for (int32_t y = -1; y <= (int32_t)level.width; y++)
                for (int32_t x = -1; x <= (int32_t)level.width; x++)
                    *out++ = seamless_texel(&level, face, x, y);
    }
    return out != NULL;
}

void kiln_bordered_cube_finish(kiln_bordered_cube *cube)
{
    free(cube->texels);
    *cube = (kiln_bordered_cube){ 0 };
}

kiln_cube_levels kiln_bordered_cube_levels(const kiln_bordered_cube *cube, i4 levels)
{
    kiln_cube_levels out = { .side = (int32_t)cube->side >> levels };
    for (int i = 0; i < 4; i++)
        out.first_texel[i] = (int32_t)texels_before(cube->side, levels[i]);
    return out;
}

static inline f4 sum_bilinear(const f4 *texels, cube_places places, kiln_cube_levels levels, f4 weights)
{
    const f4 x = places.u * FLOAT4(levels.side) + 0.5F, y = places.v * FLOAT4(levels.side) + 0.5F;
    const f4 across = x - FLOAT4(WHOLE4(x)), lower = (y - FLOAT4(WHOLE4(y))) * weights,
             upper = weights - lower;
    const i4 stride = levels.side + 2;
    const i4 first = levels.first_texel + (places.face * stride + WHOLE4(y)) * stride + WHOLE4(x);
    f4 sum = { 0 };
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        const f4 *above = texels + first[i], *below = above + stride[i];
        sum += mix4(above[0] * upper[i] + below[0] * lower[i], above[1] * upper[i] + below[1] * lower[i],
                    across[i]);
    }
    return sum;
}

KILN_HOT f4 kiln_bordered_cube_sum(const kiln_bordered_cube *cube, const affine *frame,
                                   const kiln_cube_reads *reads, size_t count)
{
    f4 sum = { 0 };
    for (const kiln_cube_reads *four = reads; four < reads + count; four++) {
        const cube_places places = places_of(kiln_directions_turn(frame, four->directions));
        for (int i = 0; i < 2; i++)
            sum += sum_bilinear(cube->texels, places, four->levels[i], four->weights[i]);
    }
    return sum;
}
