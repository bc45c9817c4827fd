/* settings_watch.h: tells a client that is being recorded from which of its frames on a change took effect
 * that it did not ask for: another client's setting, the console's, or a window's new size. */
#pragma once

#include "state.h"

/* The daemon's own settings have changed. The author knows. */
void kiln_settings_watch_note_defaults(kiln_server *server, const kiln_session *author);
/* As a frame is accepted: leaves a `settings` event in the request, if its session is watching and has
 * missed a change. */
kiln_status kiln_settings_watch_report(const kiln_server *server, kiln_request *request, kiln_error *err);
/* A session that recovers may draw no frame before it loses this daemon: sends it a `tuned` event, if it has
 * missed a change and is owed no reply. */
void kiln_settings_watch_report_to_idle(kiln_server *server, kiln_session *session);
