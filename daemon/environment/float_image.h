/* float_image.h: a picture or a cube map in memory, with its mipmaps. Zero is none. */
#pragma once

#include "vector.h"

enum { KILN_CUBE_FACES = 6 };

/* The texels go level by level, and within a level face by face, in OpenGL's order. */
typedef struct {
    uint32_t width, height, faces, levels;
    f4 *texels;
} kiln_float_image;

/* Allocates the texels for the size that it has. False if memory runs out. */
bool kiln_float_image_init(kiln_float_image *image);
void kiln_float_image_finish(kiln_float_image *image);
/* How many texels come before a level. With its count of levels, how many it has. */
size_t kiln_float_image_offset(const kiln_float_image *image, uint32_t level);
/* One level, as an image that borrows its texels. */
kiln_float_image kiln_float_image_level(const kiln_float_image *image, uint32_t level);
/* Fills the levels after the first. The sides must be powers of two. */
void kiln_float_image_make_mipmaps(kiln_float_image *image);
