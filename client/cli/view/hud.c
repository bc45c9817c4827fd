#include "hud.h"

#include <stdio.h>

enum { HELP_WIDTH_PX = 470, HELP_KEYS_PX = 170, ROW_PX = 18, PADDING_PX = 5 };

static const view_hint shared_hints[] = {
    { "Left drag", "Orbit; in flight, look around" },
    { "Middle or Shift drag", "Pan" },
    { "Right drag", "Look around" },
    { "Wheel", "Zoom; in flight, set the speed" },
    { "W A S D, Q E", "Move, down and up; Shift is faster" },
    { "Tab", "Orbit or fly" },
    { "F", "Back to the first view" },
    { "O, V", "Next tone operator, debug view" },
    { "-  =", "Exposure" },
    { "`  F3  F11  F12", "Console, times, fullscreen, screenshot" },
    { "Ctrl+Q", "Quit" },
    { 0 },
};

void view_hud_text(const viewer *v, kiln_text text, const char *utf8)
{
    text.size = sizeof text;
    text.size_px = text.size_px ? text.size_px : VIEW_TEXT_PX;
    float *lengths[] = { &text.x,       &text.y,       &text.size_px, &text.wrap_px, &text.padding_px,
                         &text.clip[0], &text.clip[1], &text.clip[2], &text.clip[3] };
    for (size_t i = 0; i < KILN_LENGTH(lengths); i++)
        *lengths[i] *= v->scale;
    kiln_frame_add_text(v->client, &text, utf8);
}

void view_hud_quad(const viewer *v, kiln_quad quad)
{
    float *lengths[] = { &quad.x, &quad.y, &quad.width, &quad.height, &quad.radius_px, &quad.border_px };
    for (size_t i = 0; i < KILN_LENGTH(lengths); i++)
        *lengths[i] *= v->scale;
    kiln_frame_add_quads(v->client, &quad, 1, sizeof quad);
}

void view_hud_caption(const viewer *v, const char *caption)
{
    view_hud_text(
        v,
        (kiln_text){
            .x = VIEW_MARGIN_PX, .y = VIEW_MARGIN_PX, .padding_px = PADDING_PX, .backdrop = VIEW_BACKDROP },
        caption);
}

static int count_hints(const view_hint *hints)
{
    int count = 0;
    while (hints[count].keys)
        count++;
    return count;
}

static void add_hints(const viewer *v, const view_hint *hints, float y)
{
    const float gutter = HELP_KEYS_PX - HELP_WIDTH_PX / 2.0F;
    for (int i = 0; hints[i].keys; i++) {
        const float top = y + (float)i * ROW_PX;
        view_hud_text(v,
                      (kiln_text){ .x = gutter - 8,
                                   .y = top,
                                   .anchor = { 0.5F, 0.5F },
                                   .pivot = { 1, 0 },
                                   .color = VIEW_ACCENT },
                      hints[i].keys);
        view_hud_text(v, (kiln_text){ .x = gutter + 8, .y = top, .anchor = { 0.5F, 0.5F } },
                      hints[i].meaning);
    }
}

static void add_help(const viewer *v)
{
    const float own = (float)count_hints(v->subject->hints) * ROW_PX + ROW_PX / 2.0F;
    const float height = own + (float)count_hints(shared_hints) * ROW_PX;
    view_hud_quad(v, (kiln_quad){ .width = HELP_WIDTH_PX,
                                  .height = height + 2 * ROW_PX,
                                  .color = VIEW_BACKDROP,
                                  .anchor = { 0.5F, 0.5F },
                                  .pivot = { 0.5F, 0.5F },
                                  .radius_px = 8 });
    add_hints(v, v->subject->hints, -height / 2);
    add_hints(v, shared_hints, own - height / 2);
}

static void add_notice(const viewer *v)
{
    kiln_text text = { .x = VIEW_MARGIN_PX,
                       .y = -2 * VIEW_MARGIN_PX - ROW_PX - PADDING_PX,
                       .anchor = { 0, 1 },
                       .pivot = { 0, 1 },
                       .padding_px = PADDING_PX,
                       .backdrop = VIEW_BACKDROP };
    if (isinf(v->notice_end_s)) {
        text.backdrop[0] = 0.55F;
        text.wrap_px = fmaxf((float)v->size[0] / v->scale - 2 * (VIEW_MARGIN_PX + PADDING_PX), 100);
    }
    view_hud_text(v, text, v->notice);
}

void view_hud_add(const viewer *v)
{
    char display[128], mode[32] = "orbit", line[256];
    view_display_describe(&v->display, display, sizeof display);
    if (v->controller.flies)
        snprintf(mode, sizeof mode, "fly at %.3g", v->controller.speed);
    snprintf(line, sizeof line, "%s · %s · H for help", mode, display);
    view_hud_text(v,
                  (kiln_text){ .x = VIEW_MARGIN_PX,
                               .y = -VIEW_MARGIN_PX,
                               .color = VIEW_DIM,
                               .anchor = { 0, 1 },
                               .pivot = { 0, 1 },
                               .padding_px = PADDING_PX,
                               .backdrop = VIEW_BACKDROP },
                  line);
    if (*v->notice)
        add_notice(v);
    if (v->shows_help)
        add_help(v);
}
