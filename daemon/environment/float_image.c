#include "float_image.h"
#include "array.h"

#include <stdlib.h>

static uint32_t side_at(uint32_t side, uint32_t level)
{
    return KILN_MAX(side >> level, 1);
}

size_t kiln_float_image_offset(const kiln_float_image *image, uint32_t level)
{
    size_t texels = 0;
    for (uint32_t i = 0; i < level; i++)
        texels += (size_t)side_at(image->width, i) * side_at(image->height, i) * image->faces;
    return texels;
}

bool kiln_float_image_init(kiln_float_image *image)
{
    image->texels = reallocarray(NULL, kiln_float_image_offset(image, image->levels), sizeof(f4));
    return image->texels != NULL;
}

void kiln_float_image_finish(kiln_float_image *image)
{
    free(image->texels);
    *image = (kiln_float_image){ 0 };
}

kiln_float_image kiln_float_image_level(const kiln_float_image *image, uint32_t level)
{
    return (kiln_float_image){ side_at(image->width, level), side_at(image->height, level), image->faces, 1,
                               image->texels + kiln_float_image_offset(image, level) };
}

static void halve(kiln_float_image from, kiln_float_image to)
{
    const size_t across = from.width / to.width, down = from.height / to.height;
    for (size_t y = 0; y < (size_t)to.height * to.faces; y++)
        for (size_t x = 0; x < to.width; x++) {
            const f4 *above = &from.texels[y * down * from.width + x * across];
            const f4 *below = above + (down - 1) * from.width;
            to.texels[y * to.width + x] = (above[0] + above[across - 1] + below[0] + below[across - 1]) / 4;
        }
}

void kiln_float_image_make_mipmaps(kiln_float_image *image)
{
    for (uint32_t level = 1; level < image->levels; level++)
        halve(kiln_float_image_level(image, level - 1), kiln_float_image_level(image, level));
}
