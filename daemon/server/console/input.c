#include "clock.h"
#include "window_target.h"

#include <string.h>

static kiln_settings settings_of(const kiln_pane *pane)
{
    return kiln_settings_resolve(&pane->server->settings, &pane->target->overrides);
}

static void repaint(kiln_pane *pane)
{
    kiln_desk *desk = &pane->desk;
    if (!desk->picture)
        return;
    kiln_pixels *copy = desk->open ? kiln_pixels_acquire(desk->picture->pool, desk->picture->size) : NULL;
    if (copy) {
        memcpy(copy->bytes, desk->picture->bytes, copy->size);
        kiln_console_paint(&desk->console, &pane->server->front.overlay.canvas.setter,
                           (kiln_image){ desk->width, desk->height, KILN_FORMAT_SRGBA8, copy->bytes },
                           kiln_target_scale(pane->target));
    }
    kiln_window_show(pane->window, copy ? copy : kiln_pixels_share(desk->picture), desk->width, desk->height,
                     settings_of(pane).vsync);
}

void kiln_desk_show(kiln_pane *pane, kiln_pixels *pixels, uint32_t width, uint32_t height)
{
    kiln_desk *desk = &pane->desk;
    if (desk->picture)
        kiln_pixels_release(desk->picture);
    desk->picture = pixels;
    desk->width = width;
    desk->height = height;
    repaint(pane);
}

void kiln_desk_apply_flags(kiln_pane *pane)
{
    kiln_window_set_flags(pane->window, pane->flags & ~(pane->desk.open ? KILN_WINDOW_CAPTURE_CURSOR : 0));
}

static void set_open(kiln_pane *pane, bool open)
{
    kiln_console *console = &pane->desk.console;
    if (!console->daemon)
        kiln_console_say(console, KILN_SAID_ASIDE, "Kiln %s. Type a setting and its value, or help.",
                         KILN_VERSION);
    console->daemon = &pane->server->settings;
    console->target = &pane->target->overrides;
    pane->desk.open = open;
    kiln_painter_finish(&console->painter);
    kiln_desk_apply_flags(pane);
    repaint(pane);
}

static void announce_change(kiln_pane *pane)
{
    pane->session->settings_unreported = true;
    kiln_session_post(pane->session, &(kiln_event){ .type = KILN_EVENT_REDRAW, .target.id = pane->handle });
}

static void set(kiln_pane *pane, const char *name, bool value)
{
    json_t *change = json_pack("{s:b}", name, value);
    kiln_settings_change(&pane->server->settings, &pane->target->overrides, change, NULL);
    json_decref(change);
    announce_change(pane);
}

/* It goes past the session's queue of events, which holds no pixels. A client that has gone is found later.
 */
static void send_screenshot(kiln_pane *pane)
{
    const kiln_desk *desk = &pane->desk;
    if (!desk->picture)
        return;
    const kiln_event event = { .type = KILN_EVENT_SCREENSHOT,
                               .target.id = pane->handle,
                               .time_ms = kiln_now_ms(),
                               .width = desk->width,
                               .height = desk->height };
    kiln_pixels *pixels = kiln_pixels_share(desk->picture);
    kiln_pixels_array blobs = { .items = &pixels, .count = 1 };
    if (kiln_peer_send_event(&pane->server->router, &pane->session->peer, &event, &blobs) != KILN_SENT)
        kiln_pixels_release(pixels);
}

static bool take_own_key(kiln_pane *pane, const kiln_event *event)
{
    const kiln_settings settings = settings_of(pane);
    const bool closes = pane->desk.open && (event->key == KILN_KEY_GRAVE || event->key == KILN_KEY_ESCAPE);
    if (!closes && (!settings.overlay_keys || event->mods & ~KILN_MOD_SHIFT))
        return false;
    if (closes || event->key == KILN_KEY_GRAVE)
        set_open(pane, !closes);
    else if (event->key == KILN_KEY_F3)
        set(pane, "overlay.stats", !settings.overlay_stats);
    else if (event->key == KILN_KEY_F4)
        set(pane, "overlay.lagometer", !settings.overlay_lagometer);
    else if (event->key == KILN_KEY_F12)
        send_screenshot(pane);
    else
        return false;
    return true;
}

static bool give_to_console(kiln_pane *pane, const kiln_event *event)
{
    kiln_console *console = &pane->desk.console;
    if (!pane->desk.open)
        return false;
    kiln_console_hear(console, event);
    if (console->changed)
        announce_change(pane);
    console->changed = false;
    repaint(pane);
    return true;
}

static bool take_key(kiln_pane *pane, const kiln_event *event)
{
    bool *taken = &pane->desk.taken[event->key];
    if (event->type == KILN_EVENT_PRESS)
        *taken = take_own_key(pane, event) || give_to_console(pane, event);
    else if (event->type == KILN_EVENT_REPEAT && *taken)
        give_to_console(pane, event);
    /* One that was held when the console opened is still the owner's, and types nothing there. */
    pane->desk.muted =
        event->type != KILN_EVENT_RELEASE && (*taken ? event->key == KILN_KEY_GRAVE : pane->desk.open);
    return *taken;
}

bool kiln_desk_takes(kiln_pane *pane, const kiln_event *event)
{
    switch (event->type) {
    case KILN_EVENT_PRESS:
    case KILN_EVENT_REPEAT:
    case KILN_EVENT_RELEASE: return event->key < KILN_KEY_MOUSE_LEFT && take_key(pane, event);
    case KILN_EVENT_TEXT: return pane->desk.muted || give_to_console(pane, event);
    case KILN_EVENT_WHEEL: return give_to_console(pane, event);
    case KILN_EVENT_MOTION: return pane->desk.open && pane->flags & KILN_WINDOW_CAPTURE_CURSOR;
    default: return false;
    }
}

void kiln_desk_finish(kiln_desk *desk)
{
    kiln_console_finish(&desk->console);
    if (desk->picture)
        kiln_pixels_release(desk->picture);
}
