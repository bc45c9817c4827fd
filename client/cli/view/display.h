/* display.h: the window's settings that the viewer's keys change. The console and `kiln set` change them too,
 * so the daemon's values are the true ones. */
#pragma once

#include "cli.h"

/* How much work a frame gets. */
typedef enum {
    VIEW_MOVING, /* `fast`, and on a software driver with no anti-aliasing */
    VIEW_STILL,  /* `fast` */
    VIEW_REFINED /* `best`, which gives way to any other frame */
} view_effort;

typedef struct {
    kiln_client *client;
    kiln_target window;
    json_t *status, *settings;
    json_t *chosen; /* the settings that the user has given or changed, which no effort overrides */
    view_effort effort;
} view_display;

/* Finish it even if this fails. */
kiln_status view_display_init(view_display *display, kiln_client *client, kiln_target window,
                              const cli_settings *given, kiln_error *err);
void view_display_finish(view_display *display);

kiln_status view_display_set(view_display *display, const char *key, const char *value, kiln_error *err);
/* After someone else has changed a setting. */
kiln_status view_display_refresh(view_display *display, kiln_error *err);
/* Takes the tone, bloom and shadow settings of another target, but for those in `given`. */
kiln_status view_display_copy(view_display *display, json_t *settings, const cli_settings *given,
                              kiln_error *err);
/* Does nothing for a key that is not one of its own. */
kiln_status view_display_press(view_display *display, const kiln_event *event, kiln_error *err);
/* Whether it gives a better picture than the effort below it does, given what the user has chosen. */
bool view_display_gains_from(const view_display *display, view_effort effort);
kiln_status view_display_set_effort(view_display *display, view_effort effort, kiln_error *err);

bool view_display_adapts(const view_display *display);
/* Such as "best · agx · +1.5 EV · normals". */
void view_display_describe(const view_display *display, char *out, size_t size);
