#include "storage.h"

#include "pixels.h"

#include <stdlib.h>
#include <string.h>

static const char sources[] = "rgba01";

/* Inlined, so that bytes and floats each get a loop of their own. */
static inline __attribute__((always_inline)) void shuffle(const char *swizzle, kiln_image *image,
                                                          const void *one, size_t sample_bytes)
{
    size_t from[4];
    for (size_t c = 0; c < 4; c++)
        from[c] = (size_t)(strchr(sources, swizzle[c]) - sources) * sample_bytes;
    uint8_t before[6 * sizeof(float)] = { 0 }, *pixel = image->pixels;
    memcpy(before + 5 * sample_bytes, one, sample_bytes);
    for (size_t left = kiln_pixels_count(image); left > 0; left--, pixel += 4 * sample_bytes) {
        memcpy(before, pixel, 4 * sample_bytes);
        for (size_t c = 0; c < 4; c++)
            memcpy(pixel + c * sample_bytes, before + from[c], sample_bytes);
    }
}

static void apply_swizzle(const char *swizzle, kiln_image *image)
{
    if (strcmp(swizzle, "rgba") == 0)
        return;
    if (image->format == KILN_FORMAT_RGBA32F)
        shuffle(swizzle, image, &(float){ 1 }, sizeof(float));
    else
        shuffle(swizzle, image, &(uint8_t){ UINT8_MAX }, 1);
}

static void keep_only_red(kiln_image *image)
{
    uint8_t *bytes = image->pixels;
    for (size_t i = 0; i < kiln_pixels_count(image); i++)
        bytes[i] = bytes[4 * i];
    image->format = KILN_FORMAT_R8;
}

static kiln_status orient(const kiln_storage *storage, kiln_image *image, kiln_error *err)
{
    const bool by_columns = storage->is_by_columns;
    kiln_image upright;
    KILN_TRY(kiln_pixels_allocate(&upright, by_columns ? image->height : image->width,
                                  by_columns ? image->width : image->height, image->format, err));
    const size_t pixel_bytes = kiln_pixel_bytes(image->format);
    uint8_t *to = upright.pixels;
    for (size_t y = 0; y < upright.height; y++)
        for (size_t x = 0; x < upright.width; x++, to += pixel_bytes) {
            const size_t u = storage->is_right_first ? upright.width - 1 - x : x;
            const size_t v = storage->is_bottom_first ? upright.height - 1 - y : y;
            const size_t from = by_columns ? u * image->width + v : v * image->width + u;
            memcpy(to, (const uint8_t *)image->pixels + from * pixel_bytes, pixel_bytes);
        }
    free(image->pixels);
    *image = upright;
    return KILN_OK;
}

kiln_status kiln_storage_convert(const kiln_storage *storage, const kiln_encoded *in, kiln_image *image,
                                 kiln_error *err)
{
    apply_swizzle(storage->swizzle, image);
    if (storage->is_premultiplied)
        kiln_pixels_straighten(image);
    if (in->is_data && image->format != KILN_FORMAT_RGBA32F && strcmp(storage->swizzle, "rrr1") == 0)
        keep_only_red(image);
    const bool is_upright = !storage->is_right_first && !storage->is_bottom_first && !storage->is_by_columns;
    return is_upright ? KILN_OK : orient(storage, image, err);
}
