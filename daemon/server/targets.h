/* targets.h: what the server adds to each of a session's targets: its pacing, and its window if it is one. */
#pragma once

#include "state.h"

typedef struct kiln_session_target {
    target_resource *resource;
    struct kiln_window_target *window; /* NULL unless it is one */
    kiln_pacer pacer;
    uint64_t paced_frame; /* the last that moved the pacer on */
} kiln_session_target;

/* The `target` message. */
kiln_status kiln_targets_define(kiln_server *server, kiln_session *session, const kiln_change *change,
                                kiln_error *err);
/* Before a resource's handle is destroyed. Does nothing unless it is a target's. */
void kiln_targets_remove(kiln_session *session, uint64_t handle);
void kiln_targets_finish(kiln_session *session);

/* NULL unless the handle is a live target's. */
static inline kiln_session_target *kiln_targets_find(const kiln_session *session, uint64_t handle)
{
    return kiln_handles_find(&session->targets, handle, KILN_KIND_TARGET);
}

/* The one after `after`, which may be NULL, in the order of their slots. NULL after the last. */
kiln_session_target *kiln_targets_next(const kiln_session *session, const kiln_session_target *after);

/* NOLINTBEGIN(bugprone-macro-parentheses): a declaration */
#define EACH_TARGET(target, session)                                                                         \
    for (kiln_session_target *target = NULL; (target = kiln_targets_next(session, target));)
/* NOLINTEND(bugprone-macro-parentheses) */
