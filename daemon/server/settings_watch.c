#include "settings_watch.h"
#include "targets.h"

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
    if (!session->watches_settings || !session->settings_unreported)
        return KILN_OK;
    json_t *event = json_pack("{s:s, s:I, s:o, s:o}", "type", "settings", "request",
                              (json_int_t)request->message.header.request, "defaults",
                              describe_defaults(server), "targets", describe_targets(server, session));
    KILN_TRY(kiln_request_set_event(request, event, err));
    session->settings_unreported = false;
    return KILN_OK;
}
