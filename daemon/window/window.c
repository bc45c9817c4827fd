/* window.c: opening a window, changing it and closing it. */
#include "state.h"

#include <EGL/egl.h>
#include <math.h>
#include <stdlib.h>

enum { USUAL_REFRESH_HZ = 60 };

void kiln_window_tell(const kiln_window *window, const kiln_event *event)
{
    if (window->listener && !window->retired)
        window->listener(window->owner, event);
}

static float scale_of(const kiln_window *window)
{
    float scale = 0;
    glfwGetWindowContentScale(window->glfw, &scale, NULL);
    return scale > 0 ? scale : 1;
}

void kiln_window_announce(kiln_window *window)
{
    if (window->retired)
        return;
    kiln_presenter_repaint(&window->presenter, window->width, window->height);
    kiln_window_tell(window, &(kiln_event){ .type = KILN_EVENT_RESIZE,
                                            .width = window->width,
                                            .height = window->height,
                                            .scale = scale_of(window) });
}

/* The one under the window's middle, else the first. NULL if there is none. */
static GLFWmonitor *monitor_of(const kiln_window *window)
{
    int count = 0, x = 0, y = 0;
    GLFWmonitor **monitors = glfwGetMonitors(&count);
    glfwGetWindowPos(window->glfw, &x, &y);
    x += window->width / 2;
    y += window->height / 2;
    for (int i = 1; i < count; i++) {
        int left = 0, top = 0;
        glfwGetMonitorPos(monitors[i], &left, &top);
        const GLFWvidmode *mode = glfwGetVideoMode(monitors[i]);
        if (mode && x >= left && x < left + mode->width && y >= top && y < top + mode->height)
            return monitors[i];
    }
    return count ? monitors[0] : NULL;
}

void kiln_window_find_refresh(kiln_window *window)
{
    GLFWmonitor *monitor = monitor_of(window);
    const GLFWvidmode *mode = monitor ? glfwGetVideoMode(monitor) : NULL;
    window->refresh_hz = mode && mode->refreshRate > 0 ? mode->refreshRate : USUAL_REFRESH_HZ;
    window->moved = false;
}

double kiln_window_refresh_hz(const kiln_window *window)
{
    return window->refresh_hz;
}

/* GLFW makes a new context current for a moment, which it cannot while this thread holds one of EGL's, as it
 * does without smp. */
static GLFWwindow *create(const kiln_window_plan *plan)
{
    EGLDisplay display = eglGetCurrentDisplay();
    EGLContext held = eglGetCurrentContext();
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    glfwWindowHint(GLFW_AUTO_ICONIFY, GLFW_FALSE);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_ALPHA_BITS, 0);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "Kiln");
    glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "kiln");
    if (held)
        eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    GLFWwindow *glfw = glfwCreateWindow((int)plan->width, (int)plan->height, plan->title, NULL, NULL);
    if (held)
        eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, held);
    return glfw;
}

static kiln_status start(kiln_desktop *desktop, kiln_window *window, const kiln_window_plan *plan,
                         kiln_error *err)
{
    KILN_TRY(kiln_desktop_connect(desktop, err));
    window->glfw = create(plan);
    if (!window->glfw)
        return kiln_fail(err, KILN_ERR_UNSUPPORTED, "the display gives no OpenGL window: %s",
                         kiln_desktop_fault());
    if (kiln_presenter_start(&window->presenter, window->glfw, desktop->wake_fd))
        return KILN_OK;
    glfwDestroyWindow(window->glfw);
    return kiln_fail(err, KILN_ERR_MEMORY, "cannot start a thread for the window");
}

kiln_status kiln_window_open(kiln_desktop *desktop, const kiln_window_plan *plan, kiln_window **out,
                             kiln_error *err)
{
    kiln_window *window = calloc(1, sizeof *window);
    const kiln_status status = window && kiln_array_reserve(&desktop->windows, 1)
                                   ? start(desktop, window, plan, err)
                                   : kiln_fail_memory(err);
    *out = status ? NULL : window;
    if (status) {
        free(window);
        return status;
    }
    kiln_array_append(&desktop->windows, &window, 1);
    window->listener = plan->listener;
    window->owner = plan->owner;
    kiln_input_listen(window);
    glfwGetFramebufferSize(window->glfw, &window->width, &window->height);
    kiln_window_find_refresh(window);
    return KILN_OK;
}

static void set_fullscreen(kiln_window *window, bool fullscreen)
{
    int *was = window->windowed;
    GLFWmonitor *monitor = fullscreen ? monitor_of(window) : NULL;
    const GLFWvidmode *mode = monitor ? glfwGetVideoMode(monitor) : NULL;
    if (mode) {
        glfwGetWindowPos(window->glfw, &was[0], &was[1]);
        glfwGetWindowSize(window->glfw, &was[2], &was[3]);
        glfwSetWindowMonitor(window->glfw, monitor, 0, 0, mode->width, mode->height, mode->refreshRate);
    } else if (!fullscreen) {
        glfwSetWindowMonitor(window->glfw, NULL, was[0], was[1], was[2], was[3], GLFW_DONT_CARE);
    }
}

/* They wait until it is visible, since either would put it on the screen or take the cursor before then. */
void kiln_window_set_flags(kiln_window *window, uint32_t flags)
{
    const bool fullscreen = flags & KILN_WINDOW_FULLSCREEN;
    window->flags = flags;
    if (!window->visible)
        return;
    if (fullscreen != (glfwGetWindowMonitor(window->glfw) != NULL))
        set_fullscreen(window, fullscreen);
    kiln_cursor_apply(window);
}

void kiln_window_set_title(kiln_window *window, const char *title)
{
    if (!window->retired)
        glfwSetWindowTitle(window->glfw, title);
}

void kiln_window_resize(kiln_window *window, uint32_t width, uint32_t height)
{
    if (window->retired)
        return;
    const float scale = scale_of(window);
    window->windowed[2] = (int)fmaxf((float)width * scale, 1);
    window->windowed[3] = (int)fmaxf((float)height * scale, 1);
    if (!glfwGetWindowMonitor(window->glfw))
        glfwSetWindowSize(window->glfw, window->windowed[2], window->windowed[3]);
}

void kiln_window_show(kiln_window *window, kiln_pixels *pixels, uint32_t width, uint32_t height, bool vsync)
{
    if (window->retired) {
        kiln_pixels_release(pixels);
        return;
    }
    if (!window->visible) {
        glfwShowWindow(window->glfw);
        window->visible = true;
        kiln_window_set_flags(window, window->flags);
    }
    kiln_presenter_show(&window->presenter, pixels, (int)width, (int)height, vsync);
}

void kiln_window_set_overlay(kiln_window *window, kiln_window_overlay *overlay)
{
    if (window->retired)
        kiln_window_overlay_destroy(overlay);
    else
        kiln_presenter_set_overlay(&window->presenter, overlay);
}

void kiln_window_retire(kiln_window *window)
{
    window->retired = true;
    window->visible = false;
    kiln_presenter_stop(&window->presenter);
}

/* It leaves the screen now, though it may be long before its presenter lets it be destroyed. */
void kiln_window_close(kiln_window *window)
{
    window->listener = NULL;
    if (window->retired)
        return;
    kiln_window_set_flags(window, 0);
    glfwHideWindow(window->glfw);
    kiln_window_retire(window);
}
