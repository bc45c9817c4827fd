#include "clock.h"
#include "overlay/overlay.h"
#include "window_target.h"

#include <stdlib.h>

static kiln_settings settings_of(const kiln_window_target *shown)
{
    return kiln_settings_resolve(&shown->server->settings, &shown->target->overrides);
}

/* The window draws the console, so it needs no frames from the owner, and is in none of the owner's pictures.
 */
static void repaint(kiln_window_target *shown)
{
    kiln_window_overlay *overlay = shown->input.open ? calloc(1, sizeof *overlay) : NULL;
    if (overlay) {
        kiln_canvas canvas = { .setter = kiln_front_typesetter(shown->server->front) };
        kiln_pass pass;
        kiln_overlay_begin_frame(&canvas, &shown->session->store, &overlay->frame, NULL);
        kiln_canvas_begin(&canvas, shown->target->width, shown->target->height);
        kiln_console_draw(&shown->input.console, &canvas, kiln_target_scale(shown->target));
        canvas.error.code = KILN_OK; /* with no font, its backdrop still shows where the keys are going */
        kiln_canvas_end(&canvas, 0, &pass);
        overlay->quads = pass.overlay.quads;
        kiln_canvas_finish(&canvas);
    }
    kiln_window_set_overlay(shown->window, overlay);
}

void kiln_console_input_show(kiln_window_target *shown, kiln_pixels *pixels, uint32_t width, uint32_t height)
{
    kiln_console_input *input = &shown->input;
    if (input->picture)
        kiln_pixels_release(input->picture);
    input->picture = pixels;
    input->width = width;
    input->height = height;
    kiln_window_show(shown->window, kiln_pixels_share(pixels), width, height, settings_of(shown).vsync);
}

void kiln_console_input_apply_flags(kiln_window_target *shown)
{
    kiln_window_set_flags(shown->window,
                          shown->flags & ~(shown->input.open ? KILN_WINDOW_CAPTURE_CURSOR : 0));
}

static void set_open(kiln_window_target *shown, bool open)
{
    kiln_console *console = &shown->input.console;
    if (!console->daemon)
        kiln_console_print(console, KILN_LINE_NOTE, "Kiln %s. Type a setting and its value, or help.",
                           KILN_VERSION);
    console->daemon = &shown->server->settings;
    console->target = &shown->target->overrides;
    shown->input.open = open;
    kiln_console_input_apply_flags(shown);
    repaint(shown);
}

static void announce_change(kiln_window_target *shown)
{
    shown->session->settings_unreported = true;
    kiln_session_post(shown->session, &(kiln_event){ .type = KILN_EVENT_REDRAW, .target.id = shown->handle });
}

static void set(kiln_window_target *shown, const char *name, bool value)
{
    json_t *change = json_pack("{s:b}", name, value);
    kiln_settings_change(&shown->server->settings, &shown->target->overrides, change, NULL);
    json_decref(change);
    announce_change(shown);
}

/* It goes past the session's queue of events, which holds no pixels. A client that has gone is found later.
 */
static void send_screenshot(kiln_window_target *shown)
{
    const kiln_console_input *input = &shown->input;
    if (!input->picture)
        return;
    const kiln_event event = { .type = KILN_EVENT_SCREENSHOT,
                               .target.id = shown->handle,
                               .time_ms = kiln_now_ms(),
                               .width = input->width,
                               .height = input->height };
    kiln_pixels *pixels = kiln_pixels_share(input->picture);
    kiln_pixels_array blobs = { .items = &pixels, .count = 1 };
    if (kiln_peer_send_event(&shown->server->router, &shown->session->peer, &event, &blobs) != KILN_SENT)
        kiln_pixels_release(pixels);
}

static bool take_own_key(kiln_window_target *shown, const kiln_event *event)
{
    const kiln_settings settings = settings_of(shown);
    const bool closes = shown->input.open && (event->key == KILN_KEY_GRAVE || event->key == KILN_KEY_ESCAPE);
    if (!closes && (!settings.overlay_keys || event->mods & ~KILN_MOD_SHIFT))
        return false;
    if (closes || event->key == KILN_KEY_GRAVE)
        set_open(shown, !closes);
    else if (event->key == KILN_KEY_F3)
        set(shown, "overlay.stats", !settings.overlay_stats);
    else if (event->key == KILN_KEY_F4)
        set(shown, "overlay.lagometer", !settings.overlay_lagometer);
    else if (event->key == KILN_KEY_F12)
        send_screenshot(shown);
    else
        return false;
    return true;
}

static bool give_to_console(kiln_window_target *shown, const kiln_event *event)
{
    kiln_console *console = &shown->input.console;
    if (!shown->input.open)
        return false;
    kiln_console_handle(console, event);
    if (console->changed)
        announce_change(shown);
    console->changed = false;
    repaint(shown);
    return true;
}

static bool take_key(kiln_window_target *shown, const kiln_event *event)
{
    bool *taken = &shown->input.taken[event->key];
    if (event->type == KILN_EVENT_PRESS)
        *taken = take_own_key(shown, event) || give_to_console(shown, event);
    else if (event->type == KILN_EVENT_REPEAT && *taken)
        give_to_console(shown, event);
    /* One that was held when the console opened is still the owner's, and types nothing there. */
    shown->input.muted =
        event->type != KILN_EVENT_RELEASE && (*taken ? event->key == KILN_KEY_GRAVE : shown->input.open);
    return *taken;
}

bool kiln_console_input_takes(kiln_window_target *shown, const kiln_event *event)
{
    switch (event->type) {
    case KILN_EVENT_PRESS:
    case KILN_EVENT_REPEAT:
    case KILN_EVENT_RELEASE: return event->key < KILN_KEY_MOUSE_LEFT && take_key(shown, event);
    case KILN_EVENT_TEXT: return shown->input.muted || give_to_console(shown, event);
    case KILN_EVENT_WHEEL: return give_to_console(shown, event);
    case KILN_EVENT_MOTION: return shown->input.open && shown->flags & KILN_WINDOW_CAPTURE_CURSOR;
    case KILN_EVENT_RESIZE: repaint(shown); return false;
    default: return false;
    }
}

void kiln_console_input_finish(kiln_console_input *input)
{
    kiln_console_finish(&input->console);
    if (input->picture)
        kiln_pixels_release(input->picture);
}
