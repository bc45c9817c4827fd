/* quads.h: writes one draw's pixels into the visibility buffer, four to a quad, with all that their shader
 * needs. */
#pragma once

#include "raster.h"

enum { KILN_MIP_STEPS = 256 }; /* each may leave a quad of a textured draw part full */

typedef struct {
    const kiln_soft_geometry *geometry;
    kiln_raster raster;
    kiln_rect rect;
    uint32_t shift;
    uint32_t *slots;
    float *depths; /* may be NULL */

    /* Of the draw. */
    const uint32_t *chains;
    void *texels;
    uint32_t first_slot;
} kiln_quad_writer;

/* Of 16 bytes each, that a pixel takes. */
static inline uint32_t kiln_pixel_texels(uint32_t layout)
{
    return 1 + ((layout >> KILN_UV0 | layout >> KILN_TANGENTS) & 1) + (layout >> KILN_COLORS & 1);
}

static inline size_t kiln_quad_texels(const kiln_draw *draw)
{
    return 4 * kiln_pixel_texels(draw->layout) + (draw->layout >> KILN_UV0 & 1);
}

/* Returns how many slots it takes. */
uint32_t kiln_quads_write(const kiln_quad_writer *writer, const kiln_draw *draw);
