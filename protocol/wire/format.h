/* format.h: what pixel formats and outputs weigh. */
#pragma once

#include "wire.h"

#include <math.h>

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

static inline bool kiln_view_has_viewport(const kiln_view *view)
{
    const float *given = view->viewport;
    return given[0] != 0 || given[1] != 0 || given[2] != 0 || given[3] != 0;
}

typedef struct {
    uint32_t width, height;
} kiln_size;

/* Of what a view draws, on a target of this size. */
static inline kiln_size kiln_view_size(const kiln_view *view, kiln_size target)
{
    if (!kiln_view_has_viewport(view))
        return target;
    return (kiln_size){ (uint32_t)fminf(fmaxf(roundf(view->viewport[2]), 1), KILN_MAX_SIDE),
                        (uint32_t)fminf(fmaxf(roundf(view->viewport[3]), 1), KILN_MAX_SIDE) };
}

/* The bytes that a view returns. Its colour is the whole target's. */
static inline uint64_t kiln_view_returned_bytes(const kiln_view *view, kiln_size target)
{
    const kiln_size own = kiln_view_size(view, target);
    return kiln_outputs_bytes(view->outputs & KILN_OUTPUT_COLOR, target.width, target.height) +
           kiln_outputs_bytes(view->outputs & ~KILN_OUTPUT_COLOR, own.width, own.height);
}
