/* pixels.h: the limits on an image, and the conversions that codecs share. */
#pragma once

#include "format.h"

#include <kiln/types.h>
#include <stdbool.h>

enum { KILN_IMAGE_MAX_SIDE = 65000, KILN_IMAGE_MAX_PIXELS = 1 << 30 };

/* Takes sizes as a file's header gives them, however wild. */
kiln_status kiln_pixels_check_size(int64_t width, int64_t height, kiln_error *err);
/* Checks the size, then fills *out. The pixels are not set. */
kiln_status kiln_pixels_allocate(kiln_image *out, int64_t width, int64_t height, kiln_format format,
                                 kiln_error *err);
/* Makes an RGBA image black. */
void kiln_pixels_clear(kiln_image *image, bool opaque);

/* A row of an opaque image of bytes, as three bytes a pixel. */
void kiln_pixels_rgb_row(const kiln_image *image, uint32_t y, uint8_t *rgb);
/* A pixel of an image of floats or ids, over black. */
void kiln_pixels_flatten_float(const kiln_image *image, size_t index, float rgb[3]);

/* Between straight and premultiplied colour. Only an alpha below 1 and a finite colour are acted on, and
 * the result is finite. Light with no alpha cannot be divided, and is kept as it is. */
float kiln_pixels_premultiply(float color, float alpha);
void kiln_pixels_straighten(kiln_image *image); /* RGBA, of bytes or floats */

static inline size_t kiln_pixels_count(const kiln_image *image)
{
    return (size_t)image->width * image->height;
}

static inline uint32_t kiln_pixels_channels(uint32_t format)
{
    switch (format) {
    case KILN_FORMAT_SRGBA8:
    case KILN_FORMAT_RGBA8:
    case KILN_FORMAT_RGBA32F: return 4;
    case KILN_FORMAT_RGB32F: return 3;
    default: return 1;
    }
}

static inline bool kiln_pixels_are_bytes(uint32_t format)
{
    return kiln_pixel_bytes(format) == kiln_pixels_channels(format);
}

/* The product of two fractions of 255, rounded. */
static inline uint8_t kiln_pixels_scale(uint8_t a, uint8_t b)
{
    return (uint8_t)((a * b + 127) / 255);
}
