/* adapt.c: every way in which a replay differs from what was recorded. Any other request goes as it is. */
#include "replay.h"

#include <stdlib.h>
#include <string.h>

static uint64_t number(const json_t *body, const char *key)
{
    return json_integer_value(json_object_get(body, key));
}

static bool says(const json_t *text, const char *word)
{
    return json_is_string(text) && strcmp(json_string_value(text), word) == 0;
}

static bool has_flag(const json_t *target, const char *name)
{
    const json_t *flags = json_object_get(target, "flags");
    for (size_t i = 0; i < json_array_size(flags); i++)
        if (says(json_array_get(flags, i), name))
            return true;
    return false;
}

/* Returns whether it was a window. */
static bool make_headless(json_t *target)
{
    json_t *flags = json_object_get(target, "flags");
    const size_t count = json_array_size(flags);
    for (size_t i = count; i-- > 0;)
        if (says(json_array_get(flags, i), "window"))
            json_array_remove(flags, i);
    return json_array_size(flags) < count;
}

/* So that a setting that the recording lacks has its default, and not this daemon's value. */
static void give_own_settings(json_t *target)
{
    if (!json_is_array(json_object_get(target, "flags")))
        json_object_set_new(target, "flags", json_array());
    json_array_append_new(json_object_get(target, "flags"), json_string("own_settings"));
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
    if (make_headless(body) && is_new)
        shape->target.flags = KILN_TARGET_WINDOW;
    const bool inherits = !has_flag(body, "own_settings");
    if (is_new && inherits)
        give_own_settings(body);
    KILN_TRY(kiln_request_call(replay->session, KILN_MSG_TARGET, json_incref(body), NULL, err));
    return is_new ? kiln_replay_init_settings(replay, id, inherits, err) : KILN_OK;
}

/* A target that was a window takes the sizes that the window had. */
static kiln_status resize(kiln_replay *replay, json_t *event, kiln_error *err)
{
    const kiln_shape *shape =
        kiln_handles_find(&replay->session->handles, number(event, "target"), KILN_KIND_TARGET);
    if (!shape || !(shape->target.flags & KILN_TARGET_WINDOW) || !number(event, "width") ||
        !number(event, "height"))
        return KILN_OK;
    json_t *body = json_pack("{s:O, s:O, s:O}", "handle", json_object_get(event, "target"), "width",
                             json_object_get(event, "width"), "height", json_object_get(event, "height"));
    const kiln_status status = body ? define_target(replay, body, err) : kiln_fail_memory(err);
    json_decref(body);
    return status;
}

static kiln_status restore_targets(kiln_replay *replay, json_t *event, kiln_error *err)
{
    replay->has_exact_sizes = true;
    json_object_update(replay->defaults, json_object_get(event, "defaults"));
    size_t index;
    json_t *target;
    json_array_foreach(json_object_get(event, "targets"), index, target) {
        KILN_TRY(resize(replay, target, err));
        KILN_TRY(
            kiln_replay_restore(replay, number(target, "target"), json_object_get(target, "settings"), err));
    }
    return KILN_OK;
}

static kiln_status follow_event(kiln_replay *replay, json_t *event, kiln_error *err)
{
    const json_t *type = json_object_get(event, "type");
    if (says(type, "settings"))
        return restore_targets(replay, event, err);
    return says(type, "resize") && !replay->has_exact_sizes ? resize(replay, event, err) : KILN_OK;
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

/* Only of its own things: the others on its stage are not in the recording. */
static kiln_status override(kiln_replay *replay, json_t *body, kiln_error *err)
{
    return number(body, "session")
               ? KILN_OK
               : kiln_request_call(replay->session, KILN_MSG_OVERRIDE, json_incref(body), NULL, err);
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
    case KILN_MSG_WINDOW:
    case KILN_MSG_MEASURE:
    case KILN_MSG_STAGE:
    case KILN_MSG_STATUS: return KILN_OK;
    case KILN_MSG_SETTINGS: return with_body(change_settings, replay, request, err);
    case KILN_MSG_OVERRIDE: return with_body(override, replay, request, err);
    case KILN_MSG_TUNE: return with_body(tune, replay, request, err);
    case KILN_MSG_EVENT: return with_body(follow_event, replay, request, err);
    case KILN_MSG_TARGET: return with_body(define_target, replay, request, err);
    case KILN_MSG_DESTROY: return with_body(destroy, replay, request, err);
    default: return kiln_replay_send(replay, request, err);
    }
}
