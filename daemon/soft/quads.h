/* quads.h: writes one draw's pixels into the list, four to a square, with all that their shader needs. */
#pragma once

#include "raster.h"

enum { KILN_LIST_LEVELS = 256 }; /* each may leave a square of a textured draw part full */

typedef struct {
    const kiln_small_triangles_geometry *fine;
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

static inline size_t kiln_quad_texels(const kiln_draw *draw)
{
    return 4 * kiln_listed_texels(draw->layout) + (draw->layout >> KILN_UV0 & 1);
}

/* Returns how many slots it takes. */
uint32_t kiln_quads_write(const kiln_quad_writer *writer, const kiln_draw *draw);
