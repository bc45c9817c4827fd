/* window_target.h: a target that is a window. The pane ties the two together, and to the session that owns
 * them: sizes and input go from the window to the owner, and finished pictures the other way. It goes with
 * its target. */
#pragma once

#include "console/input.h"
#include "resource/image.h"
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

/* The `target` message, for a window or not. */
kiln_status kiln_window_target_define(kiln_server *server, kiln_session *session, const kiln_change *change,
                                      kiln_error *err);
/* The `window` message. */
kiln_status kiln_window_target_change(const kiln_change *change, kiln_error *err);

/* Before a frame is drawn: notes which of its views are for windows. */
kiln_status kiln_window_targets_expect(kiln_request *request, kiln_error *err);
/* When it has been: shows those, and leaves in the result only what the client asked for. */
void kiln_window_targets_show(kiln_request *request);
