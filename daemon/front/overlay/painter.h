/* painter.h: text put onto pixels in memory, for what must be drawn while there are no frames. It uses the
 * canvas's fonts and glyph shapes, and no device. */
#pragma once

#include "paragraph.h"
#include "raster.h"

/* Set the first four. The rest start as zero. */
typedef struct {
    kiln_typesetter *setter;
    kiln_type type;
    uint8_t *pixels; /* RGBA */
    int width;

    kiln_table glyphs;
    kiln_buffer shapes;
} kiln_painter;

/* Colours are sRGB and alpha. Rectangles must lie within the pixels. */
void kiln_paint_rect(kiln_painter *painter, kiln_rect rect, const uint8_t color[4]);
/* One of the typesetter's lines, from the start of its baseline. */
void kiln_paint_line(kiln_painter *painter, const kiln_text_line *line, int x, int y, kiln_rect clip,
                     const uint8_t color[4]);
void kiln_painter_finish(kiln_painter *painter);
