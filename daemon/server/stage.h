/* stage.h: sessions that name the same stage share a scene. Each keeps its latest frame as its layer, and a
 * view draws them all. A stage is nothing but its sessions, so it needs no creating and no ending. */
#pragma once

#include "state.h"

/* Round the recording of a session's frame: first lends the front end the other layers, and then keeps the
 * session's own if it was good. */
kiln_status kiln_stage_set(kiln_server *server, kiln_session *session, kiln_error *err);
void kiln_stage_strike(kiln_server *server, kiln_session *session, bool good);
/* When a frame is back: tells the owners of what it picked. */
void kiln_stage_tell_picks(kiln_server *server, kiln_request *request);
/* Once a session has closed: withdraws its overrides, and tells those who watch. */
void kiln_stage_leave(kiln_server *server, kiln_session *session);

kiln_status kiln_stage_change(kiln_server *server, kiln_session *author, const kiln_override *given,
                              kiln_error *err);
/* docs/stages.md lists the fields. */
json_t *kiln_stage_describe(const kiln_server *server, const kiln_session *asker);

/* The oldest session after `after`, which may be NULL, on the same stage as `session`. That is itself one. */
kiln_session *kiln_stage_next(const kiln_server *server, const kiln_session *session,
                              const kiln_session *after);

static inline bool kiln_stage_shows(const kiln_session *owner, const kiln_session *viewer)
{
    return owner->layer && (owner == viewer || !(owner->flags & KILN_HELLO_HIDDEN));
}
