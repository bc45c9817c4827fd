#include "settings_watch.h"
#include "targets.h"

#include <stdlib.h>
#include <string.h>

void kiln_settings_watch_note_defaults(kiln_server *server, const kiln_session *author)
{
    kiln_array_for_each(kiln_session *, session, &server->sessions)
        (*session)->settings_unreported |= *session != author;
}

static json_t *describe_overrides(const kiln_server *server, const kiln_overrides *overrides)
{
    json_t *values = kiln_settings_to_json(&server->settings, overrides);
    for (size_t row = 0; kiln_settings_field(row); row++)
        if (!(overrides->rows >> row & 1))
            json_object_del(values, kiln_settings_field(row)->name);
    return values;
}

static json_t *describe_targets(const kiln_server *server, const kiln_session *session)
{
    json_t *targets = json_array();
    EACH_TARGET(each, session) {
        const target_resource *target = each->resource;
        json_array_append_new(targets,
                              json_pack("{s:I, s:i, s:i, s:o}", "target", (json_int_t)target->base.handle,
                                        "width", target->width, "height", target->height, "settings",
                                        describe_overrides(server, &target->overrides)));
    }
    return targets;
}

/* What a target has where it overrides nothing. */
static json_t *describe_defaults(const kiln_server *server)
{
    return kiln_settings_to_json(&server->settings, &(kiln_overrides){ 0 });
}

kiln_status kiln_settings_watch_report(const kiln_server *server, kiln_request *request, kiln_error *err)
{
    kiln_session *session = request->session;
    if (!session->watches_settings || !(session->settings_unreported || session->settings_await_frame))
        return KILN_OK;
    json_t *event = json_pack("{s:s, s:I, s:o, s:o}", "type", "settings", "request",
                              (json_int_t)request->message.header.request, "defaults",
                              describe_defaults(server), "targets", describe_targets(server, session));
    KILN_TRY(kiln_request_set_event(request, event, err));
    session->settings_unreported = session->settings_await_frame = false;
    return KILN_OK;
}

/* It must not overtake the replies to requests that came before the change. */
void kiln_settings_watch_report_to_idle(kiln_server *server, kiln_session *session)
{
    if (!*session->identity || !session->watches_settings || !session->settings_unreported ||
        session->closed || session->pending || session->kept.first || session->outbox.first)
        return;
    json_t *event = json_pack("{s:s, s:o}", "type", "tuned", "targets", describe_targets(server, session));
    char *text = json_dumps(event, JSON_COMPACT | JSON_REAL_PRECISION(9));
    if (text && kiln_router_send(&server->router, &session->peer, KILN_MSG_EVENT, 0,
                                 (kiln_blob){ text, strlen(text) }, NULL) == KILN_SENT) {
        session->settings_unreported = false;
        session->settings_await_frame = true;
    }
    free(text);
    json_decref(event);
}
