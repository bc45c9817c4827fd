/* viewer.h: the window that `kiln view` and `kiln attach` share. It draws only when something has changed. */
#pragma once

#include "controller.h"
#include "display.h"

typedef struct viewer viewer;

typedef struct {
    const char *keys, *meaning; /* NULL ends a table */
} view_hint;

/* What is being looked at. Its own state starts with the viewer. */
typedef struct {
    const view_hint *hints;
    /* It sees each event first, and keeps one for itself by clearing its type. */
    kiln_status (*handle_event)(viewer *v, kiln_event *event, kiln_error *err);
    /* Before each frame, and a few times a second when there are none. */
    kiln_status (*tick)(viewer *v, double dt_s, kiln_error *err);
    /* Puts the camera back where it started. */
    kiln_status (*go_home)(viewer *v, kiln_error *err);
    kiln_status (*clicked)(viewer *v, const kiln_pick *pick, kiln_error *err); /* may be NULL */
    /* Adds its entities and its part of the display to the frame. */
    void (*add)(viewer *v);
} view_subject;

struct viewer {
    const view_subject *subject;
    kiln_client *client;
    kiln_view view;
    view_controller controller;
    view_display display;
    uint32_t size[2];
    float scale;

    double now_s;  /* the clock, as of this turn of the loop */
    double time_s; /* the frames' time, which runs only for playing and adapting */
    bool is_playing;
    bool is_stale;    /* the next turn draws */
    bool is_moving;   /* and that frame is one of many */
    double adapted_s; /* until then the eye may still be adapting */

    bool is_refining;   /* a refined frame has been sent, and its result not taken */
    double refine_at_s; /* when to send one; infinite if none is needed */
    double rest_s;      /* how long a picture must last first */

    float dragged_px; /* since the left button went down */
    bool shows_help, is_fullscreen, is_done;
    char notice[1100];
    double notice_end_s; /* infinite for a problem, which stays until it is mended */
};

/* Opens a window for v->view, which appears with the first frame. */
kiln_status viewer_open(viewer *v, const uint32_t size[2], const cli_settings *settings, kiln_error *err);
kiln_status viewer_set_title(viewer *v, const char *name, kiln_error *err);
/* Returns when the user closes the window. */
kiln_status viewer_run(viewer *v, kiln_error *err);
/* Also disconnects. */
void viewer_finish(viewer *v);

void viewer_notify(viewer *v, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Shows the message until the next notice, and prints it. */
void viewer_complain(viewer *v, const kiln_error *problem);
