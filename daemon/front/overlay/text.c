/* text.c: a string as a block of lines on the canvas. Each line starts on a whole pixel, so that a string
 * looks the same wherever it is put. */
#include "canvas.h"

#include <math.h>
#include <string.h>

/* Above this size, a glyph's place within a pixel cannot be seen. */
enum { DEFAULT_SIZE_PX = 16, MOST_PHASED_PX = 48 };

typedef struct {
    const kiln_text *text;
    kiln_type type;
    kiln_extent extent;
    float line_height;
    float left, top, width; /* of the lines' room on the canvas */
    kiln_rect clip;
} block;

static bool choose_type(kiln_canvas *canvas, const kiln_text *text, kiln_type *out)
{
    const font_resource *font = kiln_handles_find(&canvas->store->handles, text->font.id, KILN_KIND_FONT);
    const uint32_t style = text->flags & KILN_TEXT_STYLES;
    *out =
        (kiln_type){ font ? &font->face : kiln_fonts_find(&canvas->setter->fonts, style, 'a', false), style,
                     text->size_px > 0 ? roundf(text->size_px * 64) / 64 : DEFAULT_SIZE_PX, text->wrap_px };
    if (!out->face)
        kiln_error_format(&canvas->error, KILN_ERR_UNSUPPORTED,
                          "font is 0, but the daemon's system has no fonts; install some, such as Debian's "
                          "fonts-dejavu-core, or create one");
    return out->face;
}

static bool add_paragraph(kiln_canvas *canvas, block *b, kiln_blob utf8)
{
    kiln_paragraph *paragraph = kiln_array_push(&canvas->paragraphs);
    if (!paragraph || !kiln_paragraph_set(canvas->setter, &b->type, utf8, paragraph)) {
        kiln_error_format(&canvas->error, KILN_ERR_MEMORY, "out of memory");
        return false;
    }
    for (uint32_t i = 0; i < paragraph->count; i++)
        b->extent.width = fmaxf(b->extent.width, canvas->setter->lines.items[paragraph->first + i].width);
    b->extent.lines += paragraph->count;
    return true;
}

/* Leaves the paragraphs in the canvas. A line's spare height is shared above and below it. */
static bool lay_out(kiln_canvas *canvas, block *b, kiln_blob utf8)
{
    if (canvas->error.code || !choose_type(canvas, b->text, &b->type))
        return false;
    canvas->paragraphs.count = 0;
    for (const char *at = utf8.size ? utf8.data : "", *end = at + utf8.size; at;) {
        const char *newline = memchr(at, '\n', end - at);
        if (!add_paragraph(canvas, b, (kiln_blob){ at, (newline ? newline : end) - at }))
            return false;
        at = newline ? newline + 1 : NULL;
    }
    float above, below, gap;
    kiln_type_metrics(&b->type, &above, &below, &gap);
    b->line_height = roundf((above + below + gap) * (b->text->line_spacing > 0 ? b->text->line_spacing : 1));
    b->extent.baseline = roundf((b->line_height + above - below) / 2);
    b->extent.height = b->line_height * (float)b->extent.lines;
    return true;
}

kiln_extent kiln_canvas_measure(kiln_canvas *canvas, const kiln_text *text, kiln_blob utf8)
{
    block b = { .text = text };
    lay_out(canvas, &b, utf8);
    return b.extent;
}

static void draw_line(kiln_canvas *canvas, const block *b, const kiln_text_line *line, float x, float y,
                      const uint8_t color[4], float outline_px)
{
    /* Glyphs that are far out of sight stay out of the atlas. */
    const float reach = fminf(16 * b->type.size_px, KILN_GLYPH_PAGE_SIDE) + outline_px;
    const float phases = b->type.size_px > MOST_PHASED_PX ? 1 : KILN_GLYPH_PHASES;
    if (y + reach < (float)b->clip.y0 || y - reach > (float)b->clip.y1)
        return;
    kiln_glyph_variant variant = { .size = (uint16_t)(b->type.size_px * 64),
                                   .outline = (uint16_t)lroundf(outline_px * 64) };
    for (uint32_t i = 0; i < line->count && !canvas->error.code; i++) {
        const kiln_placed_glyph *placed = &canvas->setter->glyphs.items[line->first + i];
        if (x + placed->x + reach < (float)b->clip.x0 || x + placed->x - reach > (float)b->clip.x1)
            continue;
        const long steps = lrintf(placed->x * phases) * (long)(KILN_GLYPH_PHASES / phases);
        variant.face = placed->face;
        variant.glyph = placed->glyph;
        variant.phase = steps & (KILN_GLYPH_PHASES - 1);
        kiln_glyph glyph;
        if (kiln_atlas_find(&canvas->atlas, variant, canvas->frame, canvas->job, &glyph, &canvas->error))
            return;
        const int32_t left =
            (int32_t)((long)x + (steps - variant.phase) / KILN_GLYPH_PHASES) + glyph.box.left;
        const int32_t top = (int32_t)y + (int32_t)lrintf(placed->y) + glyph.box.top;
        kiln_overlay_quad added = { .color = { color[0], color[1], color[2], color[3] },
                                    .flags = glyph.box.in_color ? KILN_OVERLAY_PICTOGRAM : KILN_OVERLAY_GLYPH,
                                    .page = glyph.page,
                                    .origin = { (float)(left - glyph.x), (float)(top - glyph.y) } };
        kiln_canvas_add(canvas, &added,
                        (kiln_rect){ left, top, left + glyph.box.width, top + glyph.box.height }, b->clip, 0);
    }
}

static void draw_lines(kiln_canvas *canvas, const block *b, const float color[4], float outline_px)
{
    uint8_t bytes[4];
    kiln_color_to_bytes(color, bytes);
    float y = b->top + b->extent.baseline;
    kiln_array_for_each(const kiln_paragraph, paragraph, &canvas->paragraphs)
        for (uint32_t i = 0; i < paragraph->count; i++) {
            const kiln_text_line *line = &canvas->setter->lines.items[paragraph->first + i];
            const uint32_t natural = line->leftward ? KILN_ALIGN_RIGHT : KILN_ALIGN_LEFT;
            const float share = (float)((b->text->align ? b->text->align : natural) - KILN_ALIGN_LEFT) / 2;
            draw_line(canvas, b, line, b->left + floorf((b->width - line->width) * share), y, bytes,
                      outline_px);
            y += b->line_height;
        }
}

/* Places the block, and draws what is behind it. */
static void draw_backdrop(kiln_canvas *canvas, block *b)
{
    const kiln_text *text = b->text;
    const float padding = roundf(text->padding_px);
    b->width = ceilf(text->wrap_px > 0 ? text->wrap_px : b->extent.width);
    kiln_quad backdrop = { .width = b->width + 2 * padding, .height = b->extent.height + 2 * padding };
    backdrop.x = roundf(text->x) - roundf(text->pivot[0] * backdrop.width);
    backdrop.y = roundf(text->y) - roundf(text->pivot[1] * backdrop.height);
    b->left = roundf(text->anchor[0] * canvas->size[0]) + backdrop.x + padding;
    b->top = roundf(text->anchor[1] * canvas->size[1]) + backdrop.y + padding;
    b->clip = kiln_canvas_clip(canvas, text->anchor, text->clip);
    memcpy(backdrop.anchor, text->anchor, sizeof backdrop.anchor);
    memcpy(backdrop.clip, text->clip, sizeof backdrop.clip);
    memcpy(backdrop.color, text->backdrop, sizeof backdrop.color);
    if (text->backdrop[3] > 0)
        kiln_canvas_quad(canvas, &backdrop);
}

void kiln_canvas_text(kiln_canvas *canvas, const kiln_text *text, kiln_blob utf8)
{
    static const float white[] = { 1, 1, 1, 1 };
    block b = { .text = text };
    if (!lay_out(canvas, &b, utf8))
        return;
    const bool literal = text->flags & KILN_TEXT_LITERAL;
    const float *color = !literal && kiln_is_all_zero(text->color) ? white : text->color;
    const float black[] = { 0, 0, 0, color[3] };
    draw_backdrop(canvas, &b);
    if (text->outline_px * 64 >= 1)
        draw_lines(canvas, &b,
                   !literal && kiln_is_all_zero(text->outline_color) ? black : text->outline_color,
                   text->outline_px);
    draw_lines(canvas, &b, color, 0);
}
