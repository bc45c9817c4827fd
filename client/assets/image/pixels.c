#include "pixels.h"

#include "buffer.h"
#include "format.h"
#include "limit.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

kiln_status kiln_pixels_check_size(int64_t width, int64_t height, kiln_error *err)
{
    if (width < 1 || height < 1)
        return kiln_fail(err, KILN_ERR_FILE, "the image is empty: %" PRId64 "x%" PRId64 " pixels", width,
                         height);
    if (width > KILN_IMAGE_MAX_SIDE || height > KILN_IMAGE_MAX_SIDE || width * height > KILN_IMAGE_MAX_PIXELS)
        return kiln_fail(err, KILN_ERR_LIMIT,
                         "the image is too large: %" PRId64 "x%" PRId64
                         " pixels, and the limit is %d a side and %d in all",
                         width, height, KILN_IMAGE_MAX_SIDE, KILN_IMAGE_MAX_PIXELS);
    return KILN_OK;
}

kiln_status kiln_pixels_allocate(kiln_image *out, int64_t width, int64_t height, kiln_format format,
                                 kiln_error *err)
{
    KILN_TRY(kiln_pixels_check_size(width, height, err));
    KILN_TRY(kiln_limit_unpacked(width * height * kiln_pixel_bytes(format), err));
    *out = (kiln_image){ .width = (uint32_t)width, .height = (uint32_t)height, .format = format };
    out->pixels = reallocarray(NULL, kiln_pixels_count(out), kiln_pixel_bytes(format));
    if (!out->pixels)
        return kiln_fail_memory(err);
    kiln_populate(out->pixels, kiln_pixels_count(out) * kiln_pixel_bytes(format));
    return KILN_OK;
}

void kiln_pixels_clear(kiln_image *image, bool opaque)
{
    const size_t count = kiln_pixels_count(image);
    memset(image->pixels, 0, count * kiln_pixel_bytes(image->format));
    for (size_t i = 0; opaque && i < count; i++)
        if (image->format == KILN_FORMAT_RGBA32F)
            ((float *)image->pixels)[4 * i + 3] = 1;
        else
            ((uint8_t *)image->pixels)[4 * i + 3] = UINT8_MAX;
}

void kiln_pixels_rgb_row(const kiln_image *image, uint32_t y, uint8_t *rgb)
{
    size_t channels = kiln_pixels_channels(image->format);
    const uint8_t *pixel = (const uint8_t *)image->pixels + (size_t)y * image->width * channels;
    for (uint32_t x = 0; x < image->width; x++, pixel += channels)
        for (int c = 0; c < 3; c++)
            *rgb++ = pixel[channels == 1 ? 0 : c];
}

void kiln_pixels_flatten_float(const kiln_image *image, size_t index, float rgb[3])
{
    const float *floats = image->pixels;
    for (int c = 0; c < 3; c++)
        switch (image->format) {
        case KILN_FORMAT_R32U: rgb[c] = (float)((const uint32_t *)image->pixels)[index]; break;
        case KILN_FORMAT_R32F: rgb[c] = floats[index]; break;
        case KILN_FORMAT_RGB32F: rgb[c] = floats[index * 3 + c]; break;
        default: rgb[c] = kiln_pixels_premultiply(floats[index * 4 + c], floats[index * 4 + 3]);
        }
}

float kiln_pixels_premultiply(float color, float alpha)
{
    return alpha < 1 && isfinite(color) ? color * fmaxf(alpha, 0) : color;
}

static float unpremultiply(float color, float alpha)
{
    if (alpha > 0 && alpha < 1 && isfinite(color))
        return copysignf(fminf(fabsf(color) / alpha, FLT_MAX), color);
    return color;
}

void kiln_pixels_straighten(kiln_image *image)
{
    float(*floats)[4] = image->pixels;
    uint8_t(*bytes)[4] = image->pixels;
    const bool is_float = image->format == KILN_FORMAT_RGBA32F;
    for (size_t i = 0, count = kiln_pixels_count(image); i < count; i++)
        for (size_t c = 0; c < 3; c++)
            if (is_float)
                floats[i][c] = unpremultiply(floats[i][c], floats[i][3]);
            else if (bytes[i][3] > 0)
                bytes[i][c] = KILN_MIN((bytes[i][c] * UINT8_MAX + bytes[i][3] / 2) / bytes[i][3], UINT8_MAX);
}
