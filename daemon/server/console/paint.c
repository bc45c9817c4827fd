/* paint.c: the console as pixels. It is painted on the way to the screen, so it needs no frames from the
 * window's owner, and is in none of the pictures that the owner gets back. */
#include "console.h"

#include <math.h>
#include <string.h>

enum { TEXT_SIZE = 14, MARGIN = 8, RULE = 2, LEAST_LINES = 8 };

static const uint8_t shade[] = { 16, 16, 20, 232 }, ember[] = { 255, 140, 50, 255 };
static const uint8_t inks[][4] = { [KILN_LINE_TYPED] = { 255, 255, 255, 255 },
                                   [KILN_LINE_ANSWER] = { 255, 200, 130, 255 },
                                   [KILN_LINE_NOTE] = { 170, 175, 190, 255 },
                                   [KILN_LINE_ERROR] = { 255, 115, 105, 255 } };

typedef struct {
    kiln_painter *painter;
    kiln_rect room; /* that the text has left; it is filled from the bottom */
    int line_height, descent, rule;
} page;

/* It has no lines if memory runs out. */
static kiln_paragraph set(const page *p, const char *text, size_t bytes, int wrap_px)
{
    kiln_type type = p->painter->type;
    kiln_paragraph paragraph;
    type.wrap_px = (float)wrap_px;
    return kiln_paragraph_set(p->painter->setter, &type, (kiln_blob){ text, bytes }, &paragraph)
               ? paragraph
               : (kiln_paragraph){ 0 };
}

static const kiln_text_line *line_of(const page *p, kiln_paragraph paragraph, uint32_t index)
{
    return &p->painter->setter->lines.items[paragraph.first + index];
}

static void add_above(page *p, kiln_paragraph paragraph, int indent, kiln_line_kind kind)
{
    for (uint32_t i = paragraph.count; i-- > 0 && p->room.y1 > 0; p->room.y1 -= p->line_height)
        kiln_paint_line(p->painter, line_of(p, paragraph, i), p->room.x0 + indent, p->room.y1 - p->descent,
                        p->room, inks[kind]);
}

/* A long line slides to the left, to keep the caret in sight. */
static void add_input(page *p, const kiln_console *console)
{
    char line[KILN_CONSOLE_INPUT_BYTES + 2];
    snprintf(line, sizeof line, "> %s", console->input);
    const kiln_paragraph before = set(p, line, console->caret + 2, 0);
    const int caret = before.count ? (int)line_of(p, before, 0)->width : 0;
    const int indent = KILN_MIN(p->room.x1 - p->room.x0 - p->rule - caret, 0),
              x = p->room.x0 + indent + caret;
    kiln_paint_rect(p->painter,
                    (kiln_rect){ x, KILN_MAX(p->room.y1 - p->line_height, 0), x + p->rule, p->room.y1 },
                    ember);
    add_above(p, set(p, line, strlen(line), 0), indent, KILN_LINE_TYPED);
}

void kiln_console_paint(kiln_console *console, kiln_typesetter *setter, kiln_image picture, float scale)
{
    kiln_painter *painter = &console->painter;
    kiln_typesetter_trim(setter);
    painter->setter = setter;
    painter->type = (kiln_type){ kiln_fonts_find(&setter->fonts, KILN_TEXT_MONO, 'a', false), KILN_TEXT_MONO,
                                 roundf(TEXT_SIZE * scale), 0 };
    painter->pixels = picture.pixels;
    painter->width = (int)picture.width;
    float above = 0, below = 0, gap = 0;
    if (painter->type.face)
        kiln_type_metrics(&painter->type, &above, &below, &gap);

    page p = { painter, .line_height = (int)ceilf(above + below + gap), (int)ceilf(below),
               (int)(RULE * scale) };
    const int margin = (int)(MARGIN * scale), height = (int)picture.height;
    const int bottom = KILN_MIN(KILN_MAX(height * 2 / 5, LEAST_LINES * p.line_height + margin), height);
    const int rule_top = KILN_MAX(bottom - p.rule, 0);
    kiln_paint_rect(painter, (kiln_rect){ 0, 0, painter->width, rule_top }, shade);
    kiln_paint_rect(painter, (kiln_rect){ 0, rule_top, painter->width, bottom }, ember);
    p.room = (kiln_rect){ margin, 0, painter->width - margin, rule_top - margin / 2 };
    if (!painter->type.face || p.room.x1 - p.room.x0 < p.rule)
        return;
    add_input(&p, console);
    for (size_t i = console->log.count - console->scrolled; i-- > 0 && p.room.y1 > 0;) {
        const kiln_console_line *line = &console->log.items[i];
        add_above(&p, set(&p, line->text, strlen(line->text), p.room.x1 - p.room.x0), 0, line->kind);
    }
}
