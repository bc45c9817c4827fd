/* state.h: what this folder's files share. Main thread only. */
#pragma once

#include "presenter.h"
#include "window.h"

enum { KILN_PADS = GLFW_JOYSTICK_LAST + 1 };

typedef struct {
    bool present;
    bool buttons[GLFW_GAMEPAD_BUTTON_LAST + 1];
    float axes[KILN_AXIS_COUNT];
} kiln_pad;

struct kiln_window {
    GLFWwindow *glfw; /* NULL once its presenter has ended */
    kiln_presenter presenter;
    kiln_window_listener *listener; /* NULL once it is closed */
    void *owner;
    bool retired; /* closed, or its display is lost: it is off the screen for good */

    int width, height;
    bool visible, focused;
    bool moved; /* so it may be on another monitor */
    uint32_t flags;
    int windowed[4]; /* x, y, width and height to return to from fullscreen */
    double refresh_hz;
    kiln_cursor shape;
    double cursor[2];
    bool cursor_entered;      /* so its next position is no motion */
    kiln_pad pads[KILN_PADS]; /* as the listener knows them */
};

kiln_status kiln_desktop_connect(kiln_desktop *desktop, kiln_error *err);
/* GLFW's words for its last failure on this thread. */
const char *kiln_desktop_fault(void);

void kiln_window_tell(const kiln_window *window, const kiln_event *event);
void kiln_window_find_refresh(kiln_window *window);
void kiln_window_retire(kiln_window *window);

/* Makes a visible window's cursor what its flags and its shape say. */
void kiln_cursor_apply(kiln_window *window);

void kiln_input_listen(kiln_window *window);
/* Tells each window what has changed. Returns whether there are any gamepads. */
bool kiln_pads_poll(const kiln_window_array *windows);
