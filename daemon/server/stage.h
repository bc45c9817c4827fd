/* stage.h: sessions that name the same stage share a scene. Each keeps its latest frame as its layer, and a
 * view draws them all. A stage is nothing but its sessions, so it needs no creating and no ending. */
#pragma once

#include "state.h"

/* The layers that a session's frame shows, as kiln_frame_request takes them. They last until the next call.
 */
kiln_status kiln_stage_list_layers(kiln_server *server, const kiln_session *session,
                                   const kiln_layer_array **out, kiln_error *err);
/* A session has a new layer: tells those who watch. The last two say whether it had one before, and whether
 * that showed anything. */
void kiln_stage_announce_layer(kiln_server *server, const kiln_session *session, bool had_one, bool showed);
/* When a frame is back: tells the owners of what it picked. */
void kiln_stage_tell_picks(kiln_server *server, kiln_request *request);
/* Once a session has closed: withdraws its overrides, and tells those who watch. */
void kiln_stage_leave(kiln_server *server, kiln_session *session);

/* For a new session whose client has had another daemon: gives it its old number if that is free, and the
 * overrides that have waited for it. */
kiln_status kiln_stage_rejoin(kiln_server *server, kiln_session *session, const kiln_hello *hello,
                              kiln_error *err);

kiln_status kiln_stage_change(kiln_server *server, kiln_request *request, const kiln_override *given,
                              kiln_error *err);
kiln_status kiln_stage_restore_override(kiln_server *server, kiln_session *author,
                                        const kiln_restored_override *restored, kiln_error *err);
/* docs/stages.md lists the fields. */
json_t *kiln_stage_describe(const kiln_server *server, const kiln_session *asker);
