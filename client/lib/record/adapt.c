/* adapt.c: every way in which a replay differs from what was recorded. Any other request goes as it is. */
#include "replay.h"

#include <stdlib.h>
#include <string.h>

static uint64_t number(const json_t *body, const char *key)
{
    return json_integer_value(json_object_get(body, key));
}

/* Frames cost credit by the sizes of their targets. */
static kiln_status define_target(kiln_replay *replay, json_t *body, kiln_error *err)
{
    kiln_handles *handles = &replay->session->handles;
    const uint64_t id = number(body, "handle");
    kiln_shape *shape = kiln_handles_find(handles, id, KILN_KIND_TARGET);
    const bool is_new = !shape;
    if (is_new) {
        KILN_TRY(kiln_handles_prepare(handles, id, err));
        if (!(shape = calloc(1, sizeof *shape)))
            return kiln_fail_memory(err);
        kiln_handles_put(handles, id, KILN_KIND_TARGET, shape);
    }
    json_t *label = json_object_get(body, "label");
    if (json_is_string(label))
        json_object_set_new(replay->labelled, json_string_value(label), json_integer((json_int_t)id));
    shape->target.width = number(body, "width");
    shape->target.height = number(body, "height");
    KILN_TRY(kiln_request_call(replay->session, KILN_MSG_TARGET, json_incref(body), NULL, err));
    return is_new ? kiln_replay_settle(replay, id, err) : KILN_OK;
}

static kiln_status destroy(kiln_replay *replay, json_t *body, kiln_error *err)
{
    kiln_handles *handles = &replay->session->handles;
    const uint64_t id = number(body, "handle");
    if (kiln_handles_find(handles, id, KILN_KIND_TARGET)) {
        free(kiln_handles_remove(handles, id));
        kiln_replay_forget(replay, id);
    }
    return kiln_request_send(replay->session, KILN_MSG_DESTROY, id, NULL, err);
}

static kiln_status change_settings(kiln_replay *replay, json_t *body, kiln_error *err)
{
    const uint64_t id = number(body, "handle");
    json_object_del(body, "handle");
    return kiln_replay_change(replay, id, body, err);
}

/* Only what it did to the daemon, or to a target of its own by label. Other clients are left alone. */
static kiln_status tune(kiln_replay *replay, json_t *body, kiln_error *err)
{
    const char *owner = json_string_value(json_object_get(body, "client"));
    const char *label = json_string_value(json_object_get(body, "target"));
    const uint64_t id = label ? number(replay->labelled, label) : 0;
    const bool is_own = kiln_handles_find(&replay->session->handles, id, KILN_KIND_TARGET) &&
                        (!owner || strcmp(owner, replay->reader.recording->info.client) == 0);
    return is_own || (!owner && !label)
               ? kiln_replay_change(replay, id, json_object_get(body, "settings"), err)
               : KILN_OK;
}

static kiln_status with_body(kiln_status (*play)(kiln_replay *, json_t *, kiln_error *), kiln_replay *replay,
                             const kiln_recorded_request *request, kiln_error *err)
{
    json_t *body;
    KILN_TRY(kiln_json_parse(request->body, &body, err));
    const kiln_status status = play(replay, body, err);
    json_decref(body);
    return status;
}

kiln_status kiln_replay_adapt(kiln_replay *replay, const kiln_recorded_request *request, kiln_error *err)
{
    switch (request->type) {
    case KILN_MSG_HELLO:
    case KILN_MSG_GOODBYE:
    case KILN_MSG_SYNC:
    case KILN_MSG_MEASURE:
    case KILN_MSG_STATUS: return KILN_OK;
    case KILN_MSG_SETTINGS: return with_body(change_settings, replay, request, err);
    case KILN_MSG_TUNE: return with_body(tune, replay, request, err);
    case KILN_MSG_TARGET: return with_body(define_target, replay, request, err);
    case KILN_MSG_DESTROY: return with_body(destroy, replay, request, err);
    default: return kiln_replay_send(replay, request, err);
    }
}
