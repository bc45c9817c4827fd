/* cursor.c: a window's cursor: its shape, and capturing it. */
#include "state.h"

#define GLFW_EXPOSE_NATIVE_X11
#include <GLFW/glfw3native.h>
#include <X11/cursorfont.h>

/* GLFW has only half of these. Xlib takes each from the user's theme, if there is one. */
static const unsigned glyphs[] = {
    [KILN_CURSOR_TEXT] = XC_xterm,
    [KILN_CURSOR_HAND] = XC_hand2,
    [KILN_CURSOR_CROSSHAIR] = XC_crosshair,
    [KILN_CURSOR_MOVE] = XC_fleur,
    [KILN_CURSOR_RESIZE_EW] = XC_sb_h_double_arrow,
    [KILN_CURSOR_RESIZE_NS] = XC_sb_v_double_arrow,
    [KILN_CURSOR_RESIZE_NESW] = XC_bottom_left_corner,
    [KILN_CURSOR_RESIZE_NWSE] = XC_bottom_right_corner,
    [KILN_CURSOR_NOT_ALLOWED] = XC_circle,
    [KILN_CURSOR_WAIT] = XC_watch,
};

static void define_shape(const kiln_window *window)
{
    Display *display = glfwGetX11Display();
    const Cursor cursor = window->shape ? XCreateFontCursor(display, glyphs[window->shape]) : None;
    XDefineCursor(display, glfwGetX11Window(window->glfw), cursor);
    if (cursor)
        XFreeCursor(display, cursor);
    XFlush(display);
}

void kiln_cursor_apply(kiln_window *window)
{
    const bool capture = window->flags & KILN_WINDOW_CAPTURE_CURSOR;
    const bool was_captured = glfwGetInputMode(window->glfw, GLFW_CURSOR) == GLFW_CURSOR_DISABLED;
    const int mode = capture                               ? GLFW_CURSOR_DISABLED
                     : window->shape == KILN_CURSOR_HIDDEN ? GLFW_CURSOR_HIDDEN
                                                           : GLFW_CURSOR_NORMAL;
    glfwSetInputMode(window->glfw, GLFW_CURSOR, mode);
    if (mode == GLFW_CURSOR_NORMAL)
        define_shape(window);
    if (capture == was_captured)
        return;
    if (glfwRawMouseMotionSupported())
        glfwSetInputMode(window->glfw, GLFW_RAW_MOUSE_MOTION, capture);
    glfwGetCursorPos(window->glfw, &window->cursor[0], &window->cursor[1]);
}

void kiln_window_set_cursor(kiln_window *window, kiln_cursor shape)
{
    window->shape = shape;
    if (window->visible)
        kiln_cursor_apply(window);
}
