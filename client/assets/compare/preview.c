#include "preview.h"

#include "fail.h"
#include "pixels.h"

#include <float.h>
#include <math.h>
#include <string.h>

static uint8_t to_byte(float shade)
{
    return (uint8_t)(fminf(fmaxf(shade, 0), 1) * 255 + 0.5F);
}

static const float *floats_at(const kiln_image *image, size_t pixel)
{
    return (const float *)image->pixels + pixel * kiln_pixels_channels(image->format);
}

static void shade_depths(const kiln_image *image, uint8_t *out)
{
    float nearest = FLT_MAX, farthest = 0;
    for (size_t i = 0; i < kiln_pixels_count(image); i++) {
        const float depth = fminf(*floats_at(image, i), FLT_MAX);
        nearest = depth > 0 ? fminf(nearest, depth) : nearest;
        farthest = fmaxf(farthest, depth);
    }
    const float range = farthest > nearest ? farthest - nearest : 1;
    for (size_t i = 0; i < kiln_pixels_count(image); i++) {
        const float depth = *floats_at(image, i);
        out[i] = depth > 0 ? to_byte(1 - 0.8F * (fminf(depth, FLT_MAX) - nearest) / range) : 0;
    }
}

static void color_pixel(const kiln_image *image, uint32_t format, size_t pixel, uint8_t rgba[4])
{
    static const uint32_t hues[] = { 157, 89, 211 };
    const float *p = floats_at(image, pixel);
    const bool has_alpha = image->format == KILN_FORMAT_RGBA32F && format != KILN_FORMAT_RGB32F;
    for (int c = 0; c < 3; c++)
        if (image->format == KILN_FORMAT_R32U)
            rgba[c] = (uint8_t)(((const uint32_t *)image->pixels)[pixel] * hues[c]);
        else if (has_alpha)
            rgba[c] = to_byte(powf(fmaxf(p[c], 0), 1 / 2.2F));
        else
            rgba[c] = p[0] != 0 || p[1] != 0 || p[2] != 0 ? to_byte(p[c] * 0.5F + 0.5F) : 0;
    rgba[3] = has_alpha ? to_byte(p[3]) : UINT8_MAX;
}

kiln_status kiln_preview(const kiln_image *image, uint32_t format, kiln_image *out, kiln_error *err)
{
    const bool is_depth = image->format != KILN_FORMAT_R32U &&
                          (format == KILN_FORMAT_R32F || image->format == KILN_FORMAT_R32F);
    KILN_TRY(kiln_pixels_allocate(out, image->width, image->height,
                                  is_depth ? KILN_FORMAT_R8 : KILN_FORMAT_SRGBA8, err));
    if (is_depth)
        shade_depths(image, out->pixels);
    for (size_t i = 0; !is_depth && i < kiln_pixels_count(image); i++)
        color_pixel(image, format, i, (uint8_t *)out->pixels + 4 * i);
    return KILN_OK;
}

kiln_status kiln_image_preview(const kiln_image *image, kiln_image *out, kiln_error *err)
{
    *out = (kiln_image){ 0 };
    if (!image->pixels || !kiln_pixel_bytes(image->format) || kiln_pixels_are_bytes(image->format))
        return kiln_fail(err, KILN_ERR_INVALID, "a preview needs an image of floats or ids");
    return kiln_preview(image, image->format, out, err);
}
