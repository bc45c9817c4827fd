/* window_target.h: ties a window to its target, and to the session that owns them. Sizes and input go from
 * the window to the owner, and finished pictures the other way. */
#pragma once

#include "console/input.h"
#include "resource/target.h"
#include "state.h"

enum { KILN_MAX_WINDOWS = 64 };

struct kiln_window_target {
    kiln_server *server;
    kiln_session *session;
    target_resource *target;
    uint64_t handle; /* the target's */
    kiln_window *window;
    uint32_t flags; /* KILN_WINDOW_*, as its owner wants them */
    kiln_console_input input;
};

/* For a new target. The window reports nothing until it is attached to that. */
kiln_status kiln_window_target_open(kiln_server *server, kiln_session *session, const kiln_change *change,
                                    kiln_window_target **out, kiln_error *err);
void kiln_window_target_attach(kiln_window_target *shown, target_resource *target);
/* Accepts NULL. */
void kiln_window_target_close(kiln_window_target *shown);
/* The `target` message, for one that is open. */
kiln_status kiln_window_target_resize(kiln_window_target *shown, const kiln_change *change, kiln_error *err);
/* The `window` message. */
kiln_status kiln_window_target_change(const kiln_session *session, const kiln_change *change,
                                      kiln_error *err);
/* The `cursor` message. */
kiln_status kiln_window_target_set_cursor(const kiln_session *session, const kiln_change *change,
                                          kiln_error *err);
/* When a frame is back: shows its windows' views, and leaves in the result only what the client asked for. */
void kiln_window_targets_show(kiln_request *request);
