/* draw.c: the console on a canvas. */
#include "console.h"

#include <math.h>
#include <string.h>

enum { TEXT_SIZE = 14, MARGIN = 8, RULE = 2, LEAST_LINES = 8 };

static const uint8_t shade[] = { 16, 16, 20, 232 }, ember[] = { 255, 140, 50, 255 };
static const uint8_t inks[][4] = { [KILN_LINE_TYPED] = { 255, 255, 255, 255 },
                                   [KILN_LINE_ANSWER] = { 255, 200, 130, 255 },
                                   [KILN_LINE_NOTE] = { 170, 175, 190, 255 },
                                   [KILN_LINE_ERROR] = { 255, 115, 105, 255 } };

static void set_color(float out[4], const uint8_t color[4])
{
    for (size_t i = 0; i < 4; i++)
        out[i] = (float)color[i] / 255;
}

static void fill(kiln_canvas *canvas, float x, float y, float width, float height, const uint8_t color[4])
{
    kiln_quad quad = { .x = x, .y = y, .width = width, .height = height };
    set_color(quad.color, color);
    kiln_canvas_quad(canvas, &quad);
}

/* Draws it above the pen, and moves that up. */
static void add_line(kiln_canvas *canvas, kiln_text *pen, const char *line, kiln_line_kind kind)
{
    const kiln_blob utf8 = { line, strlen(line) };
    pen->y -= kiln_canvas_measure(canvas, pen, utf8).height;
    set_color(pen->color, inks[kind]);
    kiln_canvas_text(canvas, pen, utf8);
}

/* A long line slides to the left, to keep the caret in sight. */
static void add_input(kiln_canvas *canvas, kiln_text *pen, const kiln_console *console, float room,
                      float rule)
{
    char line[KILN_CONSOLE_INPUT_BYTES + 2];
    snprintf(line, sizeof line, "> %s", console->input);
    const kiln_extent before = kiln_canvas_measure(canvas, pen, (kiln_blob){ line, console->caret + 2 });
    const float left = pen->x, caret = floorf(before.width);
    pen->x += fminf(room - rule - caret, 0);
    fill(canvas, pen->x + caret, pen->y - before.height, rule, before.height, ember);
    add_line(canvas, pen, line, KILN_LINE_TYPED);
    pen->x = left;
}

void kiln_console_draw(const kiln_console *console, kiln_canvas *canvas, float scale)
{
    const float width = canvas->size[0], height = canvas->size[1];
    const float margin = floorf(MARGIN * scale), rule = floorf(RULE * scale), room = width - 2 * margin;
    kiln_text pen = { .flags = KILN_TEXT_MONO,
                      .x = margin,
                      .size_px = roundf(TEXT_SIZE * scale),
                      .align = KILN_ALIGN_LEFT,
                      .clip = { margin, 0, room, height } };
    const float line_height = kiln_canvas_measure(canvas, &pen, (kiln_blob){ 0 }).height;
    const float bottom =
        fminf(fmaxf(floorf(height * 2 / 5), LEAST_LINES * line_height + margin), height) - rule;
    fill(canvas, 0, 0, width, bottom, shade);
    fill(canvas, 0, bottom, width, rule, ember);
    if (room < rule)
        return;
    pen.y = bottom - floorf(margin / 2);
    add_input(canvas, &pen, console, room, rule);
    pen.wrap_px = room;
    for (size_t i = console->log.count - console->scrolled; i-- > 0 && pen.y > 0;)
        add_line(canvas, &pen, console->log.items[i].text, console->log.items[i].kind);
}
