/* turn.h: serves a session's requests in order, for one turn. That runs on a fiber, so a long request lets
 * the main loop go on. Until the turn is over, nothing else of that session's group is served or released. */
#pragma once

#include "state.h"

/* Whether its next request can be served, given a frame if it needs one. */
bool kiln_session_is_ready(kiln_server *server, kiln_session *session);
bool kiln_group_has_turn(const kiln_server *server, uint64_t group);

/* Serves up to the first request that needs a frame, if `frame` is NULL. Otherwise it submits the frame. */
void kiln_turn_take(kiln_server *server, kiln_session *session, kiln_frame *frame);
/* Goes on with one of the turns that have yielded. Returns whether there was any. */
bool kiln_turns_resume(kiln_server *server);
/* Once the sessions are closed. */
void kiln_turns_finish(kiln_server *server);
