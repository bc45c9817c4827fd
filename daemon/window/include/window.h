/* window.h: windows on the user's screen, which show finished pixels and report input. They know nothing of
 * sessions or of how the pixels were made.
 *
 * Threads: the main thread calls all of these, and none waits for a window's presenter. */
#pragma once

#include "buffer.h"
#include "fail.h"
#include "frame.h"
#include "overlay_quad.h"
#include "pixels.h"

typedef struct kiln_window kiln_window;
typedef KILN_ARRAY(kiln_window *) kiln_window_array;

/* The display is connected only while there are windows. Zero, but for wake_fd, has none. */
typedef struct {
    int wake_fd;               /* an eventfd, which presenters signal when the desktop needs a pump */
    void *display;             /* NULL if it is not connected */
    _Atomic bool lost;         /* the connection has broken */
    bool has_pads;             /* gamepads have no descriptor to wait on */
    unsigned long copier;      /* the X window that last took the clipboard for us, or 0 */
    kiln_window_array windows; /* with the closed ones whose presenters have yet to end */
} kiln_desktop;

/* The next pump is due once `fd` or wake_fd is readable, or after `most_ms`. */
typedef struct {
    int fd; /* -1 for none */
    double most_ms;
} kiln_desktop_wait;

kiln_desktop_wait kiln_desktop_next_wait(const kiln_desktop *desktop);
/* Tells the windows' listeners of what has happened. */
void kiln_desktop_pump(kiln_desktop *desktop);
/* Every window must be closed. Gives their presenters a moment to end, and returns whether they did. */
bool kiln_desktop_finish(kiln_desktop *desktop);

/* ---- The clipboard. The display must be connected. None of these waits for another program. ---- */

typedef struct kiln_paste kiln_paste;

/* Offers the text for as long as the display is connected. */
void kiln_desktop_copy(kiln_desktop *desktop, const char *utf8);
/* Asks the clipboard's owner for its text. NULL if memory runs out. It may outlive the desktop. */
kiln_paste *kiln_paste_start(const kiln_desktop *desktop);
/* Takes what has come, and returns whether there is a result. There is one within a few seconds. */
bool kiln_paste_poll(kiln_paste *paste);
/* The text belongs to the paste, and is empty if the clipboard holds none. */
kiln_status kiln_paste_result(kiln_paste *paste, const char **out, kiln_error *err);
/* Accepts NULL. */
void kiln_paste_destroy(kiln_paste *paste);

/* ---- Windows ---- */

/* The event has no target. The listener may change the window, but not close it. */
typedef void kiln_window_listener(void *owner, const kiln_event *event);

typedef struct {
    uint32_t width, height; /* before the display's scale */
    const char *title;
    kiln_window_listener *listener;
    void *owner;
} kiln_window_plan;

/* It is hidden until it has something to show. */
kiln_status kiln_window_open(kiln_desktop *desktop, const kiln_window_plan *plan, kiln_window **out,
                             kiln_error *err);
/* Has the listener hear of its size, at once. */
void kiln_window_announce(kiln_window *window);
/* The listener hears no more. */
void kiln_window_close(kiln_window *window);

/* Takes the pixels, which are SRGBA8 and replace any that are still waiting. */
void kiln_window_show(kiln_window *window, kiln_pixels *pixels, uint32_t width, uint32_t height, bool vsync);

/* Glyphs and plain quads, as a canvas has recorded them with an empty atlas. */
typedef struct {
    kiln_frame frame;
    kiln_range quads;
} kiln_window_overlay;

/* Takes it, and draws it over every picture from now on, in the window's own pixels. NULL is none. */
void kiln_window_set_overlay(kiln_window *window, kiln_window_overlay *overlay);
/* Accepts NULL. */
void kiln_window_overlay_destroy(kiln_window_overlay *overlay);

/* Asks for a size, before the display's scale. The listener hears what comes of it. */
void kiln_window_resize(kiln_window *window, uint32_t width, uint32_t height);
void kiln_window_set_title(kiln_window *window, const char *title);
/* KILN_WINDOW_* */
void kiln_window_set_flags(kiln_window *window, uint32_t flags);
void kiln_window_set_cursor(kiln_window *window, kiln_cursor shape);
/* Of the monitor that it is on. */
double kiln_window_refresh_hz(const kiln_window *window);
