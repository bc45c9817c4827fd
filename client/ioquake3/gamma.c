#include "gamma.h"

#include "cvars.h"

#include <stdlib.h>

const kiln_image *gamma_apply(const kiln_image *image)
{
    static kiln_image copy;
    const size_t count = image && cvars.gamma->value != 1 ? (size_t)4 * image->width * image->height : 0;
    if (count != (size_t)4 * copy.width * copy.height) {
        free(copy.pixels);
        copy = (kiln_image){ .pixels = count ? malloc(count) : NULL };
    }
    if (!copy.pixels)
        return image;
    uint8_t ramp[UINT8_MAX + 1];
    for (int i = 0; i <= UINT8_MAX; i++)
        ramp[i] = lrintf(UINT8_MAX * powf((float)i / UINT8_MAX, 1 / cvars.gamma->value));
    const uint8_t *restrict from = image->pixels;
    uint8_t *restrict to = copy.pixels;
    for (size_t i = 0; i < count; i++)
        to[i] = ramp[from[i]];
    copy = (kiln_image){ image->width, image->height, image->format, to };
    return &copy;
}
