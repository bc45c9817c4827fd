/* desktop.c: the connection to the display, and the ends of windows. */
#include "clock.h"
#include "state.h"

#define GLFW_EXPOSE_NATIVE_X11
#include <GLFW/glfw3native.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* GLFW 3.4 can take the place of the 3.3 that we were built with. */
#ifndef GLFW_PLATFORM
#define GLFW_PLATFORM 0x00050003
#define GLFW_PLATFORM_X11 0x00060004
#endif

enum { BRISK_MS = 4, FIND_PADS_MS = 1000, GRACE_MS = 500 };

const char *kiln_desktop_fault(void)
{
    const char *words = NULL;
    glfwGetError(&words);
    return words ? words : "no reason is given";
}

/* Left to itself, Xlib ends the process at any error, and every client's session with it. */
static int ignore_error(Display *display, XErrorEvent *error)
{
    (void)display, (void)error;
    return 0;
}

static int ignore_loss(Display *display)
{
    return ignore_error(display, NULL);
}

/* Xlib expects an exit here, and has locked out every other thread for good. */
static void note_loss(Display *display, void *desktop)
{
    ((kiln_desktop *)desktop)->lost = true;
    XUnlockDisplay(display);
}

/* Cursors, the clipboard and the main loop's wait all use X, so on Wayland we go through XWayland. */
static kiln_status start_glfw(kiln_error *err)
{
    if (!strstr(glfwGetVersionString(), "X11"))
        return kiln_fail(err, KILN_ERR_UNSUPPORTED,
                         "there can be no window: GLFW is \"%s\"; install one that is built for X11",
                         glfwGetVersionString());
    glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11); /* which 3.3 ignores */
    if (glfwInit())
        return KILN_OK;
    return kiln_fail(err, KILN_ERR_UNSUPPORTED,
                     "there can be no window: the daemon has no display (%s); start it with DISPLAY set%s, "
                     "or draw to a plain target",
                     kiln_desktop_fault(), getenv("WAYLAND_DISPLAY") ? " to that of XWayland" : "");
}

kiln_status kiln_desktop_connect(kiln_desktop *desktop, kiln_error *err)
{
    if (desktop->lost)
        return kiln_fail(err, KILN_ERR_UNSUPPORTED,
                         "there can be no window: the daemon has lost its display");
    if (desktop->display)
        return KILN_OK;
    KILN_TRY(start_glfw(err));
    desktop->display = glfwGetX11Display();
    XSetErrorHandler(ignore_error);
    XSetIOErrorHandler(ignore_loss);
    XSetIOErrorExitHandler(desktop->display, note_loss, desktop);
    return KILN_OK;
}

/* Presenters share the connection. During a swap, what arrives may be for one of them, and one of them may
 * take what is for us, so the descriptor says nothing and we look by the clock. */
static bool is_presenting(const kiln_desktop *desktop)
{
    kiln_array_for_each(kiln_window *, window, &desktop->windows)
        if ((*window)->glfw && kiln_presenter_is_busy(&(*window)->presenter))
            return true;
    return false;
}

kiln_desktop_wait kiln_desktop_next_wait(const kiln_desktop *desktop)
{
    if (!desktop->display)
        return (kiln_desktop_wait){ -1, INFINITY };
    const bool unwatched = desktop->lost || is_presenting(desktop);
    if (!desktop->lost && XPending(desktop->display))
        return (kiln_desktop_wait){ -1, 0 };
    return (kiln_desktop_wait){ unwatched ? -1 : XConnectionNumber(desktop->display),
                                unwatched || desktop->has_pads ? BRISK_MS : FIND_PADS_MS };
}

static Atom clipboard_of(const kiln_desktop *desktop)
{
    return XInternAtom(desktop->display, "CLIPBOARD", False);
}

void kiln_desktop_copy(kiln_desktop *desktop, const char *utf8)
{
    glfwSetClipboardString(NULL, utf8);
    desktop->copier = XGetSelectionOwner(desktop->display, clipboard_of(desktop));
}

/* If GLFW owned the clipboard at its end, it would wait for a clipboard manager, with no time limit. */
static void disconnect(kiln_desktop *desktop)
{
    if (desktop->copier && !desktop->lost &&
        XGetSelectionOwner(desktop->display, clipboard_of(desktop)) == desktop->copier)
        XSetSelectionOwner(desktop->display, clipboard_of(desktop), None, CurrentTime);
    glfwTerminate();
    desktop->display = NULL;
    desktop->lost = false;
    desktop->copier = None;
}

/* Destroys the windows whose presenters have ended, and with the last one the connection. */
static void clear_up(kiln_desktop *desktop)
{
    size_t kept = 0, standing = 0;
    kiln_array_for_each(kiln_window *, each, &desktop->windows) {
        kiln_window *window = *each;
        if (window->retired && window->glfw && kiln_presenter_join(&window->presenter)) {
            glfwDestroyWindow(window->glfw);
            window->glfw = NULL;
        }
        standing += window->glfw != NULL;
        if (window->glfw || window->listener)
            desktop->windows.items[kept++] = window;
        else
            free(window);
    }
    desktop->windows.count = kept;
    if (desktop->display && !standing)
        disconnect(desktop);
}

void kiln_desktop_pump(kiln_desktop *desktop)
{
    if (desktop->display && !desktop->lost) {
        glfwPollEvents();
        desktop->has_pads = kiln_pads_poll(&desktop->windows);
    }
    kiln_array_for_each(kiln_window *, each, &desktop->windows) {
        kiln_window *window = *each;
        window->cursor_entered = false;
        if (desktop->lost && !window->retired) {
            kiln_window_tell(window, &(kiln_event){ .type = KILN_EVENT_CLOSE });
            kiln_window_retire(window);
        }
        if (window->moved && !window->retired)
            kiln_window_find_refresh(window);
    }
    clear_up(desktop);
}

bool kiln_desktop_finish(kiln_desktop *desktop)
{
    const double deadline_ms = kiln_now_ms() + GRACE_MS;
    for (clear_up(desktop); desktop->windows.count && kiln_now_ms() < deadline_ms; clear_up(desktop))
        usleep(1000);
    if (desktop->windows.count)
        return false;
    kiln_array_finish(&desktop->windows);
    return true;
}
