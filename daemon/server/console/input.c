#include "clock.h"
#include "window_target.h"

#include <string.h>

static kiln_settings settings_of(const kiln_window_target *window_target)
{
    return kiln_settings_resolve(&window_target->server->settings, &window_target->target->overrides);
}

static void repaint(kiln_window_target *window_target)
{
    kiln_console_input *input = &window_target->input;
    if (!input->picture)
        return;
    kiln_pixels *copy = input->open ? kiln_pixels_acquire(input->picture->pool, input->picture->size) : NULL;
    if (copy) {
        memcpy(copy->bytes, input->picture->bytes, copy->size);
        kiln_console_paint(&input->console, &window_target->server->front.overlay.canvas.setter,
                           (kiln_image){ input->width, input->height, KILN_FORMAT_SRGBA8, copy->bytes },
                           kiln_target_scale(window_target->target));
    }
    kiln_window_show(window_target->window, copy ? copy : kiln_pixels_share(input->picture), input->width,
                     input->height, settings_of(window_target).vsync);
}

void kiln_console_input_show(kiln_window_target *window_target, kiln_pixels *pixels, uint32_t width,
                             uint32_t height)
{
    kiln_console_input *input = &window_target->input;
    if (input->picture)
        kiln_pixels_release(input->picture);
    input->picture = pixels;
    input->width = width;
    input->height = height;
    repaint(window_target);
}

void kiln_console_input_apply_flags(kiln_window_target *window_target)
{
    kiln_window_set_flags(window_target->window,
                          window_target->flags &
                              ~(window_target->input.open ? KILN_WINDOW_CAPTURE_CURSOR : 0));
}

static void set_open(kiln_window_target *window_target, bool open)
{
    kiln_console *console = &window_target->input.console;
    if (!console->daemon)
        kiln_console_print(console, KILN_LINE_NOTE, "Kiln %s. Type a setting and its value, or help.",
                           KILN_VERSION);
    console->daemon = &window_target->server->settings;
    console->target = &window_target->target->overrides;
    window_target->input.open = open;
    kiln_painter_finish(&console->painter);
    kiln_console_input_apply_flags(window_target);
    repaint(window_target);
}

static void announce_change(kiln_window_target *window_target)
{
    window_target->session->settings_unreported = true;
    kiln_session_post(window_target->session,
                      &(kiln_event){ .type = KILN_EVENT_REDRAW, .target.id = window_target->handle });
}

static void set(kiln_window_target *window_target, const char *name, bool value)
{
    json_t *change = json_pack("{s:b}", name, value);
    kiln_settings_change(&window_target->server->settings, &window_target->target->overrides, change, NULL);
    json_decref(change);
    announce_change(window_target);
}

/* It goes past the session's queue of events, which holds no pixels. A client that has gone is found later.
 */
static void send_screenshot(kiln_window_target *window_target)
{
    const kiln_console_input *input = &window_target->input;
    if (!input->picture)
        return;
    const kiln_event event = { .type = KILN_EVENT_SCREENSHOT,
                               .target.id = window_target->handle,
                               .time_ms = kiln_now_ms(),
                               .width = input->width,
                               .height = input->height };
    kiln_pixels *pixels = kiln_pixels_share(input->picture);
    kiln_pixels_array blobs = { .items = &pixels, .count = 1 };
    if (kiln_peer_send_event(&window_target->server->router, &window_target->session->peer, &event, &blobs) !=
        KILN_SENT)
        kiln_pixels_release(pixels);
}

static bool take_own_key(kiln_window_target *window_target, const kiln_event *event)
{
    const kiln_settings settings = settings_of(window_target);
    const bool closes =
        window_target->input.open && (event->key == KILN_KEY_GRAVE || event->key == KILN_KEY_ESCAPE);
    if (!closes && (!settings.overlay_keys || event->mods & ~KILN_MOD_SHIFT))
        return false;
    if (closes || event->key == KILN_KEY_GRAVE)
        set_open(window_target, !closes);
    else if (event->key == KILN_KEY_F3)
        set(window_target, "overlay.stats", !settings.overlay_stats);
    else if (event->key == KILN_KEY_F4)
        set(window_target, "overlay.lagometer", !settings.overlay_lagometer);
    else if (event->key == KILN_KEY_F12)
        send_screenshot(window_target);
    else
        return false;
    return true;
}

static bool give_to_console(kiln_window_target *window_target, const kiln_event *event)
{
    kiln_console *console = &window_target->input.console;
    if (!window_target->input.open)
        return false;
    kiln_console_handle(console, event);
    if (console->changed)
        announce_change(window_target);
    console->changed = false;
    repaint(window_target);
    return true;
}

static bool take_key(kiln_window_target *window_target, const kiln_event *event)
{
    bool *taken = &window_target->input.taken[event->key];
    if (event->type == KILN_EVENT_PRESS)
        *taken = take_own_key(window_target, event) || give_to_console(window_target, event);
    else if (event->type == KILN_EVENT_REPEAT && *taken)
        give_to_console(window_target, event);
    /* One that was held when the console opened is still the owner's, and types nothing there. */
    window_target->input.muted = event->type != KILN_EVENT_RELEASE &&
                                 (*taken ? event->key == KILN_KEY_GRAVE : window_target->input.open);
    return *taken;
}

bool kiln_console_input_takes(kiln_window_target *window_target, const kiln_event *event)
{
    switch (event->type) {
    case KILN_EVENT_PRESS:
    case KILN_EVENT_REPEAT:
    case KILN_EVENT_RELEASE: return event->key < KILN_KEY_MOUSE_LEFT && take_key(window_target, event);
    case KILN_EVENT_TEXT: return window_target->input.muted || give_to_console(window_target, event);
    case KILN_EVENT_WHEEL: return give_to_console(window_target, event);
    case KILN_EVENT_MOTION:
        return window_target->input.open && window_target->flags & KILN_WINDOW_CAPTURE_CURSOR;
    default: return false;
    }
}

void kiln_console_input_finish(kiln_console_input *input)
{
    kiln_console_finish(&input->console);
    if (input->picture)
        kiln_pixels_release(input->picture);
}
