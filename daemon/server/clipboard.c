#include "clipboard.h"
#include "clock.h"

#include <string.h>

enum { POLL_MS = 1 };

static kiln_status admit(const kiln_server *server, const kiln_session *session, kiln_error *err)
{
    if (session->peer.remote)
        return kiln_fail(err, KILN_ERR_UNSUPPORTED, "a remote client cannot use the clipboard");
    if (!session->windows)
        return kiln_fail(err, KILN_ERR_UNSUPPORTED, "only a client that has a window can use the clipboard");
    if (!server->desktop.display || server->desktop.lost)
        return kiln_fail(err, KILN_ERR_UNSUPPORTED, "the daemon has lost its display");
    return KILN_OK;
}

bool kiln_clipboard_holds(kiln_server *server, kiln_request *request)
{
    if (request->job.error.code || admit(server, request->session, NULL))
        return false;
    if (!request->paste)
        request->paste = kiln_paste_start(&server->desktop);
    if (!request->paste || kiln_paste_poll(request->paste))
        return false;
    server->wake_ms = fmin(server->wake_ms, kiln_now_ms() + POLL_MS);
    return true;
}

kiln_status kiln_clipboard_serve_get(kiln_server *server, kiln_request *request, kiln_error *err)
{
    KILN_TRY(admit(server, request->session, err));
    if (!request->paste)
        return kiln_fail_memory(err);
    const char *text;
    KILN_TRY(kiln_paste_result(request->paste, &text, err));
    return kiln_request_set_answer(request, json_pack("{s:o}", "text", kiln_json_text(text)), err);
}

kiln_status kiln_clipboard_serve_set(kiln_server *server, const kiln_session *session, const char *text,
                                     kiln_error *err)
{
    KILN_TRY(admit(server, session, err));
    if (text && strlen(text) > KILN_MAX_CLIPBOARD_BYTES)
        return kiln_fail(err, KILN_ERR_LIMIT, "text has %zu bytes; the limit is %d", strlen(text),
                         KILN_MAX_CLIPBOARD_BYTES);
    kiln_desktop_copy(&server->desktop, text ? text : "");
    return KILN_OK;
}
