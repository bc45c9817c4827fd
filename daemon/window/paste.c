/* paste.c: reads the clipboard as the ICCCM says, a step at a time. GLFW would wait for the owner, for ever.
 * Each read has a connection of its own, so GLFW cannot take its events, and a late answer reaches nobody. */
#include "clock.h"
#include "state.h"
#include "wire.h"

#include <X11/Xlib.h>
#include <stdlib.h>
#include <string.h>
#include <xcb/xcb.h>

enum { PATIENCE_MS = 2000 };

struct kiln_paste {
    xcb_connection_t *connection;
    xcb_window_t window; /* the owner puts the text in its property CLIPBOARD */
    xcb_atom_t clipboard, utf8, incr;
    bool is_incremental, is_done;
    double deadline_ms;
    kiln_buffer text;
    kiln_error error;
};

static xcb_atom_t intern(xcb_connection_t *connection, const char *name)
{
    xcb_intern_atom_reply_t *reply =
        xcb_intern_atom_reply(connection, xcb_intern_atom(connection, false, strlen(name), name), NULL);
    const xcb_atom_t atom = reply ? reply->atom : XCB_NONE;
    free(reply);
    return atom;
}

static void ask_for(const kiln_paste *paste, xcb_atom_t format)
{
    xcb_convert_selection(paste->connection, paste->window, paste->clipboard, format, paste->clipboard,
                          XCB_CURRENT_TIME);
}

kiln_paste *kiln_paste_start(const kiln_desktop *desktop)
{
    kiln_paste *paste = calloc(1, sizeof *paste);
    if (!paste)
        return NULL;
    Display *display = desktop->display;
    xcb_connection_t *connection = paste->connection = xcb_connect(DisplayString(display), NULL);
    paste->window = xcb_generate_id(connection);
    xcb_create_window(connection, 0, paste->window, DefaultRootWindow(display), 0, 0, 1, 1, 0,
                      XCB_WINDOW_CLASS_INPUT_ONLY, XCB_COPY_FROM_PARENT, XCB_CW_EVENT_MASK,
                      &(uint32_t){ XCB_EVENT_MASK_PROPERTY_CHANGE });
    paste->clipboard = intern(connection, "CLIPBOARD");
    paste->utf8 = intern(connection, "UTF8_STRING");
    paste->incr = intern(connection, "INCR");
    paste->deadline_ms = kiln_now_ms() + PATIENCE_MS;
    ask_for(paste, paste->utf8);
    return paste;
}

static bool append_latin1(kiln_buffer *text, const uint8_t *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const uint8_t pair[] = { 0xc0 | bytes[i] >> 6, 0x80 | (bytes[i] & 0x3f) };
        if (!(bytes[i] < 0x80 ? kiln_buffer_append(text, &bytes[i], 1) : kiln_buffer_append(text, pair, 2)))
            return false;
    }
    return true;
}

static kiln_status append(kiln_paste *paste, const xcb_get_property_reply_t *piece, kiln_error *err)
{
    const uint8_t *bytes = xcb_get_property_value(piece);
    const size_t count = piece->format == 8 ? piece->value_len : 0;
    if (count && !(piece->type == XCB_ATOM_STRING ? append_latin1(&paste->text, bytes, count)
                                                  : kiln_buffer_append(&paste->text, bytes, count) != NULL))
        return kiln_fail_memory(err);
    if (paste->text.size + piece->bytes_after > KILN_MAX_CLIPBOARD_BYTES)
        return kiln_fail(err, KILN_ERR_LIMIT, "the text has more bytes than the limit, %d",
                         KILN_MAX_CLIPBOARD_BYTES);
    paste->is_done = !paste->is_incremental || !count;
    return KILN_OK;
}

/* Deleting the property asks for the next piece of a long text. */
static void take_property(kiln_paste *paste)
{
    const xcb_get_property_cookie_t cookie =
        xcb_get_property(paste->connection, true, paste->window, paste->clipboard, XCB_GET_PROPERTY_TYPE_ANY,
                         0, KILN_MAX_CLIPBOARD_BYTES / 4);
    xcb_get_property_reply_t *piece = xcb_get_property_reply(paste->connection, cookie, NULL);
    if (piece && piece->type == paste->incr)
        paste->is_incremental = true;
    else if (piece && (piece->type || !paste->is_incremental))
        append(paste, piece, &paste->error);
    free(piece);
}

static void handle_answer(kiln_paste *paste, const xcb_selection_notify_event_t *answer)
{
    if (answer->property)
        take_property(paste);
    else if (answer->target == paste->utf8)
        ask_for(paste, XCB_ATOM_STRING);
    else
        paste->is_done = true; /* it has no owner, or holds no text */
}

static void handle_event(kiln_paste *paste, const xcb_generic_event_t *event)
{
    const int type = event->response_type & 0x7f; /* the top bit says that a client sent it */
    if (type == XCB_SELECTION_NOTIFY)
        handle_answer(paste, (const xcb_selection_notify_event_t *)event);
    else if (type == XCB_PROPERTY_NOTIFY && paste->is_incremental &&
             ((const xcb_property_notify_event_t *)event)->state == XCB_PROPERTY_NEW_VALUE)
        take_property(paste);
}

static bool has_ended(const kiln_paste *paste)
{
    return paste->is_done || paste->error.code;
}

bool kiln_paste_poll(kiln_paste *paste)
{
    /* An owner that never stops sending must not keep the main loop here. */
    xcb_generic_event_t *event = NULL;
    for (int i = 0; i < 16 && !has_ended(paste) && (event = xcb_poll_for_event(paste->connection)); i++) {
        handle_event(paste, event);
        free(event);
    }
    if (has_ended(paste))
        return true;
    if (xcb_flush(paste->connection) <= 0)
        kiln_error_format(&paste->error, KILN_ERR_UNSUPPORTED, "the display cannot be reached");
    else if (kiln_now_ms() > paste->deadline_ms)
        kiln_error_format(&paste->error, KILN_ERR_BUSY,
                          "the program that owns the clipboard has not handed it over in %d ms", PATIENCE_MS);
    return has_ended(paste);
}

kiln_status kiln_paste_result(kiln_paste *paste, const char **out, kiln_error *err)
{
    if (paste->error.code)
        return kiln_fail(err, paste->error.code, "%s", paste->error.message);
    if (!kiln_buffer_append(&paste->text, "", 1))
        return kiln_fail_memory(err);
    *out = paste->text.data;
    return KILN_OK;
}

void kiln_paste_destroy(kiln_paste *paste)
{
    if (!paste)
        return;
    xcb_disconnect(paste->connection);
    kiln_buffer_finish(&paste->text);
    free(paste);
}
