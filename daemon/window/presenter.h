/* presenter.h: the thread that puts a window's newest picture on the screen. Only it ever waits for a swap.
 *
 * Threads: the main thread calls all of these. The lock is never held across a call to the driver. */
#pragma once

#include "window.h"

#include <GLFW/glfw3.h>
#include <stdbool.h>

typedef struct {
    kiln_pixels *pixels; /* NULL shows the last ones again */
    int width, height;
    int window_width, window_height;
    bool vsync, changes_overlay;
    kiln_window_overlay *overlay;
} kiln_slide;

typedef struct {
    GLFWwindow *glfw;
    int wake_fd; /* signalled after each swap, and at the end */
    pthread_t thread;

    pthread_mutex_t lock;
    pthread_cond_t changed;
    kiln_slide next;
    bool has_next, showing, stopping, ended;
} kiln_presenter;

/* The window's context must be current nowhere. */
bool kiln_presenter_start(kiln_presenter *presenter, GLFWwindow *glfw, int wake_fd);
/* Takes the pixels. */
void kiln_presenter_show(kiln_presenter *presenter, kiln_pixels *pixels, int width, int height, bool vsync);
/* Takes it, and shows the last picture again under it. */
void kiln_presenter_set_overlay(kiln_presenter *presenter, kiln_window_overlay *overlay);
/* Shows the last picture again, stretched to a window of this size. */
void kiln_presenter_repaint(kiln_presenter *presenter, int window_width, int window_height);
bool kiln_presenter_is_busy(kiln_presenter *presenter);
/* Asks it to end, which it does once any swap has returned. */
void kiln_presenter_stop(kiln_presenter *presenter);
/* Whether it has ended. After the first true, the window can be destroyed and the presenter is no more. */
bool kiln_presenter_join(kiln_presenter *presenter);
