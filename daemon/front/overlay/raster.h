/* raster.h: one glyph as pixels. */
#pragma once

#include "face.h"
#include "table.h"

enum { KILN_GLYPH_PHASES = 4 }; /* places within a pixel, from left to right */

/* Lengths are in 64ths of a pixel. With an outline, it is the glyph's silhouette, grown by that much. */
typedef struct {
    const kiln_face *face;
    uint16_t glyph, size, outline, phase;
} kiln_glyph_variant;

typedef struct {
    int16_t left, top;      /* from the pen, with y down */
    uint16_t width, height; /* 0 if it is blank; cut to the size of a page */
    bool in_color;
} kiln_glyph_box;

static inline kiln_table_key kiln_glyph_key(kiln_glyph_variant variant)
{
    return (kiln_table_key){ variant.glyph | (uint64_t)variant.size << 16 | (uint64_t)variant.outline << 32 |
                                 (uint64_t)variant.phase << 48,
                             variant.face->serial };
}

/* Adds its rows to `pixels`, as premultiplied BGRA. One that the font cannot draw is blank. False if memory
 * runs out. */
bool kiln_glyph_draw(kiln_glyph_variant variant, kiln_glyph_box *place, kiln_buffer *pixels);
