/* cube.h: where a cube map's texels lie, and reading them as OpenGL does, across the edges of the faces. */
#pragma once

#include "directions.h"
#include "float_image.h"

/* A copy of a cube map, in which each face has a border of its neighbours' texels. Zero is none. */
typedef struct {
    uint32_t side;
    f4 *texels;
} kiln_bordered_cube;

/* One of its levels for each of four reads. */
typedef struct {
    i4 side, first_texel;
} kiln_cube_levels;

/* Takes (x, y, 1), in texels from the corner of a face, to that point on the cube from -1 to 1. */
affine kiln_cube_face_frame(uint32_t side, uint32_t face);

/* False if memory runs out. */
bool kiln_bordered_cube_init(kiln_bordered_cube *cube, const kiln_float_image *from);
void kiln_bordered_cube_finish(kiln_bordered_cube *cube);
kiln_cube_levels kiln_bordered_cube_levels(const kiln_bordered_cube *cube, i4 levels);

/* Four trilinear reads, whose directions are relative to a frame. */
typedef struct {
    kiln_directions directions;
    kiln_cube_levels levels[2];
    f4 weights[2]; /* of each of those levels */
} kiln_cube_reads;

/* The weighted sum of `count` times four reads. */
f4 kiln_bordered_cube_sum(const kiln_bordered_cube *cube, const affine *frame, const kiln_cube_reads *reads,
                          size_t count);
