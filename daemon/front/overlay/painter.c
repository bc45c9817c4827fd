#include "painter.h"

#include <math.h>

typedef struct {
    kiln_glyph_box place;
    size_t offset; /* in `shapes` */
} shape;

typedef uint8_t bytes4 __attribute__((vector_size(4), aligned(1)));
typedef uint16_t words4 __attribute__((vector_size(8)));

static void blend(uint8_t *pixel, const uint8_t color[4], uint16_t cover)
{
    const words4 under = __builtin_convertvector(*(bytes4 *)pixel, words4),
                 over = { color[0], color[1], color[2], 255 };
    const words4 sum = over * cover + under * (uint16_t)(255 - cover) + 128;
    *(bytes4 *)pixel = __builtin_convertvector((sum + (sum >> 8)) >> 8, bytes4);
}

void kiln_paint_rect(kiln_painter *painter, kiln_rect rect, const uint8_t color[4])
{
    const uint8_t own[] = { color[0], color[1], color[2], color[3] }; /* which no pixel can alias */
    for (int y = rect.y0; y < rect.y1; y++) {
        uint8_t *row = painter->pixels + (size_t)y * painter->width * 4;
        for (int x = rect.x0; x < rect.x1; x++)
            blend(row + x * 4, own, own[3]);
    }
}

/* NULL if memory runs out. */
static const shape *find_shape(kiln_painter *painter, kiln_glyph_variant variant)
{
    const shape *known = kiln_table_find(&painter->glyphs, kiln_glyph_key(variant));
    shape drawn = { .offset = painter->shapes.size };
    if (known || !kiln_glyph_draw(variant, &drawn.place, &painter->shapes))
        return known;
    return kiln_table_add(&painter->glyphs, kiln_glyph_key(variant), &drawn, sizeof drawn);
}

void kiln_paint_line(kiln_painter *painter, const kiln_text_line *line, int x, int y, kiln_rect clip,
                     const uint8_t color[4])
{
    for (uint32_t i = 0; i < line->count; i++) {
        const kiln_placed_glyph *placed = &painter->setter->glyphs.items[line->first + i];
        const int steps = (int)lrintf(placed->x * KILN_GLYPH_PHASES), phase = steps & (KILN_GLYPH_PHASES - 1);
        const shape *glyph =
            find_shape(painter, (kiln_glyph_variant){ placed->face, placed->glyph,
                                                      (uint16_t)(painter->type.size_px * 64), 0, phase });
        if (!glyph)
            return;
        const kiln_glyph_box place = glyph->place;
        const int left = x + (steps - phase) / KILN_GLYPH_PHASES + place.left,
                  top = y + (int)lrintf(placed->y) + place.top;
        for (int row = KILN_MAX(top, clip.y0); row < KILN_MIN(top + place.height, clip.y1); row++)
            for (int column = KILN_MAX(left, clip.x0); column < KILN_MIN(left + place.width, clip.x1);
                 column++) {
                const size_t texel = glyph->offset + ((size_t)(row - top) * place.width + column - left) * 4;
                const int cover = ((const uint8_t *)painter->shapes.data)[texel + 3];
                /* Pale text is made heavier, as in shaders/overlay/quad.frag. */
                blend(painter->pixels + ((size_t)row * painter->width + column) * 4, color,
                      cover + cover * (255 - cover) / 512);
            }
    }
}

void kiln_painter_finish(kiln_painter *painter)
{
    kiln_table_finish(&painter->glyphs);
    kiln_buffer_finish(&painter->shapes);
}
