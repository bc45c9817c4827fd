#include "raster.h"

#include <freetype/ftoutln.h>
#include <math.h>
#include <stb_image_resize.h>
#include <string.h>

enum { SIDE = KILN_GLYPH_PAGE_SIDE, MOST_REACH_PX = 4 * SIDE, ALPHA = 3 };

/* A font of colour bitmaps has only some sizes. This picks its largest, and returns the scale from that. */
static float set_size(FT_Face face, uint32_t size)
{
    if (FT_IS_SCALABLE(face))
        return FT_Set_Char_Size(face, 0, size, 0, 0) ? 0 : 1;
    int best = 0;
    for (int i = 1; i < face->num_fixed_sizes; i++)
        best = face->available_sizes[i].y_ppem > face->available_sizes[best].y_ppem ? i : best;
    if (FT_Select_Size(face, best) || face->available_sizes[best].y_ppem <= 0)
        return 0;
    return (float)size / (float)face->available_sizes[best].y_ppem;
}

/* Into the face's slot. Light hinting moves edges only up and down, so the shaper's advances hold. */
static bool render(FT_Face face, kiln_glyph_variant variant)
{
    FT_GlyphSlot slot = face->glyph;
    if (FT_Load_Glyph(face, variant.glyph,
                      FT_LOAD_TARGET_LIGHT | (FT_HAS_COLOR(face) ? FT_LOAD_COLOR : FT_LOAD_NO_BITMAP)))
        return false;
    if (slot->format != FT_GLYPH_FORMAT_OUTLINE)
        return slot->format == FT_GLYPH_FORMAT_BITMAP && slot->bitmap.pixel_mode == FT_PIXEL_MODE_BGRA;
    FT_BBox bounds;
    FT_Outline_Translate(&slot->outline, variant.phase * 64 / KILN_GLYPH_PHASES, 0);
    FT_Outline_Get_CBox(&slot->outline, &bounds);
    return KILN_MAX(bounds.xMax, bounds.yMax) < MOST_REACH_PX * 64 &&
           KILN_MIN(bounds.xMin, bounds.yMin) > -MOST_REACH_PX * 64 &&
           !FT_Render_Glyph(slot, FT_RENDER_MODE_NORMAL);
}

/* One in colour is scaled to the box, and any other is cut to it. */
static bool copy_pixels(const FT_Bitmap *bitmap, const kiln_glyph_box *place, uint8_t *out)
{
    if (place->in_color)
        return stbir_resize_uint8(bitmap->buffer, (int)bitmap->width, (int)bitmap->rows, bitmap->pitch, out,
                                  place->width, place->height, 0, 4);
    for (int y = 0; y < place->height; y++)
        for (int x = 0; x < place->width * 4; x++)
            *out++ = bitmap->buffer[y * bitmap->pitch + x / 4];
    return true;
}

/* A disc with a soft edge, in a square of 2 * margin + 1 pixels. */
static void stamp(uint8_t *corner, size_t row_pixels, int margin, float radius)
{
    for (int y = -margin; y <= margin; y++)
        for (int x = -margin; x <= margin; x++) {
            uint8_t *pixel = corner + ((y + margin) * row_pixels + x + margin) * 4;
            const float cover = *pixel == 255 ? 0 : KILN_MIN(radius - sqrtf((float)(x * x + y * y)), 1) * 255;
            if (cover > (float)*pixel)
                memset(pixel, (int)cover, 4);
        }
}

/* Stamps a disc on each pixel of the glyph's edge. A stroke along its curves would leave holes where it is
 * wider than they are tight. */
static void thicken(const uint8_t *glyph, const kiln_glyph_box *place, float by, int margin, uint8_t *out)
{
    const int width = place->width, height = place->height, row = width * 4, row_pixels = width + 2 * margin;
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            const uint8_t *alpha = glyph + y * row + x * 4 + ALPHA;
            const bool inside = x && y && x + 1 < width && y + 1 < height &&
                                (*alpha & alpha[-4] & alpha[4] & alpha[-row] & alpha[row]) == 255;
            if (inside)
                memset(out + ((y + margin) * row_pixels + x + margin) * 4, 255, 4);
            else if (*alpha > 8)
                stamp(out + (y * row_pixels + x) * 4, row_pixels, margin, by + (float)*alpha / 255);
        }
}

bool kiln_glyph_draw(kiln_glyph_variant variant, kiln_glyph_box *place, kiln_buffer *pixels)
{
    *place = (kiln_glyph_box){ 0 };
    FT_GlyphSlot slot = variant.face->outlines->glyph;
    const float scale = set_size(variant.face->outlines, variant.size);
    if (scale == 0 || !render(variant.face->outlines, variant) || !slot->bitmap.width || !slot->bitmap.rows)
        return true;
    const int margin = (variant.outline + 63) / 64;
    const float most = (float)(SIDE - 2 * margin);
    *place = (kiln_glyph_box){ (int16_t)lroundf((float)slot->bitmap_left * scale),
                               (int16_t)lroundf((float)-slot->bitmap_top * scale),
                               (uint16_t)fminf(ceilf((float)slot->bitmap.width * scale), most),
                               (uint16_t)fminf(ceilf((float)slot->bitmap.rows * scale), most),
                               slot->bitmap.pixel_mode == FT_PIXEL_MODE_BGRA };
    const size_t bytes = (size_t)place->width * place->height * 4;
    if (!margin) {
        uint8_t *out = kiln_buffer_grow(pixels, bytes);
        return out && copy_pixels(&slot->bitmap, place, out);
    }
    const kiln_glyph_box grown = { (int16_t)(place->left - margin), (int16_t)(place->top - margin),
                                   place->width + 2 * margin, place->height + 2 * margin, false };
    const size_t grown_bytes = (size_t)grown.width * grown.height * 4;
    uint8_t *out = kiln_buffer_append(pixels, NULL, grown_bytes + bytes);
    if (!out || !copy_pixels(&slot->bitmap, place, out + grown_bytes))
        return false;
    thicken(out + grown_bytes, place, (float)variant.outline / 64, margin, out);
    pixels->size -= bytes;
    *place = grown;
    return true;
}
