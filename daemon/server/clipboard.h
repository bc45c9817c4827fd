/* clipboard.h: the requests that read and write the clipboard of the daemon's display. */
#pragma once

#include "state.h"

/* For a `clipboard_get` at the front of its inbox: whether it must stay there while the owner answers. */
bool kiln_clipboard_holds(kiln_server *server, kiln_request *request);
kiln_status kiln_clipboard_serve_get(kiln_server *server, kiln_request *request, kiln_error *err);
kiln_status kiln_clipboard_serve_set(kiln_server *server, const kiln_session *session, const char *text,
                                     kiln_error *err);
