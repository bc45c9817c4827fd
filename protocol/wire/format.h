/* format.h: what pixel formats and outputs weigh. */
#pragma once

#include <kiln/types.h>

enum { KILN_IMAGE_OUTPUTS = 6 }; /* the low bits of kiln_output, which each return an image */

/* 0 for an unknown format. */
static inline size_t kiln_pixel_bytes(uint32_t format)
{
    static const uint8_t bytes[] = { 4, 4, 1, 16, 12, 4, 4 };
    return format < sizeof bytes ? bytes[format] : 0;
}

static inline kiln_format kiln_output_format(uint32_t output)
{
    switch (output) {
    case KILN_OUTPUT_COLOR: return KILN_FORMAT_SRGBA8;
    case KILN_OUTPUT_DEPTH: return KILN_FORMAT_R32F;
    case KILN_OUTPUT_IDS: return KILN_FORMAT_R32U;
    case KILN_OUTPUT_NORMALS: return KILN_FORMAT_RGB32F;
    default: return KILN_FORMAT_RGBA32F;
    }
}

/* The bytes of all the images that `outputs` names. */
static inline uint64_t kiln_outputs_bytes(uint32_t outputs, uint32_t width, uint32_t height)
{
    uint64_t bytes = 0;
    for (uint32_t output = 1; output < 1U << KILN_IMAGE_OUTPUTS; output <<= 1)
        if (outputs & output)
            bytes += kiln_pixel_bytes(kiln_output_format(output));
    return bytes * width * height;
}
