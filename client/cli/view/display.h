/* display.h: the window's settings that the viewer's keys change. The console and `kiln set` change them too,
 * so the daemon's values are the true ones. */
#pragma once

#include "cli.h"

typedef struct {
    kiln_client *client;
    kiln_target window;
    json_t *status, *settings;
    bool refines; /* anti-aliasing is dear here, so it waits until the picture is still */
    bool is_rough;
} view_look;

/* Finish it even if this fails. */
kiln_status view_look_init(view_look *look, kiln_client *client, kiln_target window,
                           const cli_settings *given, kiln_error *err);
void view_look_finish(view_look *look);

kiln_status view_look_set(view_look *look, const char *key, const char *value, kiln_error *err);
/* After someone else has changed a setting. */
kiln_status view_look_refresh(view_look *look, kiln_error *err);
/* Takes the tone, bloom and shadow settings of another target, but for those in `given`. */
kiln_status view_look_copy(view_look *look, json_t *settings, const cli_settings *given, kiln_error *err);
/* Does nothing for a key that is not one of its own. */
kiln_status view_look_press(view_look *look, const kiln_event *event, kiln_error *err);
kiln_status view_look_set_rough(view_look *look, bool is_rough, kiln_error *err);

bool view_look_adapts(const view_look *look);
/* Such as "agx · +1.5 EV · normals". */
void view_look_describe(const view_look *look, char *out, size_t size);
