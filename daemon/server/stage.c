#include "stage.h"
#include "overriding.h"
#include "pipeline.h"
#include "scene/override.h"

#include <stdlib.h>
#include <time.h>

static bool is_shown(const kiln_session *owner, const kiln_session *viewer)
{
    return owner->layer && (owner == viewer || !(owner->flags & KILN_HELLO_HIDDEN));
}

/* The oldest session after `after`, which may be NULL, on the same stage as `session`. That is itself one. */
static kiln_session *next_on_stage(const kiln_server *server, const kiln_session *session,
                                   const kiln_session *after)
{
    kiln_session *next = NULL;
    kiln_array_for_each(kiln_session *const, each, &server->sessions) {
        kiln_session *other = *each;
        const bool shares =
            other == session || (*session->stage && strcmp(other->stage, session->stage) == 0);
        if (shares && !other->closed && (!after || other->id > after->id) && (!next || other->id < next->id))
            next = other;
    }
    return next;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): a declaration */
#define EACH_ON_STAGE(other, server, session)                                                                \
    for (kiln_session *other = NULL; (other = next_on_stage(server, session, other));)
/* NOLINTEND(bugprone-macro-parentheses) */

kiln_status kiln_stage_list_layers(kiln_server *server, const kiln_session *session,
                                   const kiln_layer_array **out, kiln_error *err)
{
    *out = *session->stage ? &session->pipeline->stage_layers : NULL;
    session->pipeline->stage_layers.count = 0;
    EACH_ON_STAGE(other, server, session) {
        kiln_layer *layer = other == session ? NULL : other->layer;
        if ((other == session || is_shown(other, session)) &&
            !kiln_array_append(&session->pipeline->stage_layers, &layer, 1))
            return kiln_fail_memory(err);
    }
    return KILN_OK;
}

json_t *kiln_stage_describe(const kiln_server *server, const kiln_session *asker)
{
    json_t *layers = json_array();
    EACH_ON_STAGE(other, server, asker) {
        if (!is_shown(other, asker))
            continue;
        json_t *layer = json_pack("{s:I, s:o, s:I}", "session", (json_int_t)other->id, "name",
                                  kiln_json_text(other->name), "frames", (json_int_t)other->frames);
        json_object_update_new(layer, kiln_layer_describe(other->layer, &server->settings));
        json_array_append_new(layers, layer);
    }
    return json_pack("{s:o, s:o}", "name", kiln_json_text(asker->stage), "layers", layers);
}

static void tell_watchers(kiln_server *server, const kiln_session *session)
{
    EACH_ON_STAGE(other, server, session)
        if (other != session && other->flags & KILN_HELLO_WATCH)
            kiln_session_post(other,
                              &(kiln_event){ .type = KILN_EVENT_STAGE, .session = session->store.session });
}

/* Frames that show nothing tell nobody, or two viewers would keep each other drawing. */
void kiln_stage_announce_layer(kiln_server *server, const kiln_session *session, bool had_one, bool showed)
{
    if (!had_one ||
        (!(session->flags & KILN_HELLO_HIDDEN) && (showed || !kiln_layer_is_empty(session->layer))))
        tell_watchers(server, session);
}

static kiln_session *find_owner(const kiln_server *server, const kiln_session *asker, uint32_t id)
{
    EACH_ON_STAGE(other, server, asker)
        if (id ? other->store.session == id : other == asker)
            return other;
    return NULL;
}

void kiln_stage_tell_picks(kiln_server *server, kiln_request *request)
{

    kiln_array_for_each(const kiln_pick, pick, &request->job.picks) {
        kiln_session *owner = find_owner(server, request->session, pick->session);
        kiln_event event = { .type = KILN_EVENT_PICKED,
                             .session = request->session->store.session,
                             .material = pick->material,
                             .id = pick->id };
        memcpy(event.point, pick->position, sizeof event.point);
        if (owner && owner != request->session)
            kiln_session_post(owner, &event);
    }
}

static void tell_owner(kiln_session *owner, const kiln_session *author, const kiln_override *given)
{
    kiln_event event = { .type = KILN_EVENT_OVERRIDDEN,
                         .text = given->fields & KILN_OVERRIDE_PARAM ? given->param : NULL,
                         .session = author->store.session,
                         .material = given->material,
                         .id = given->id,
                         .fields = given->fields,
                         .metallic = given->metallic,
                         .roughness = given->roughness };
    memcpy(event.param_value, given->param_value, sizeof event.param_value);
    memcpy(event.base_color, given->base_color, sizeof event.base_color);
    memcpy(event.emissive, given->emissive, sizeof event.emissive);
    if (owner != author)
        kiln_session_post(owner, &event);
}

static kiln_status override(kiln_server *server, kiln_session *author, kiln_session *owner,
                            const kiln_override *given, uint64_t stamp, kiln_error *err)
{
    KILN_TRY(kiln_override_keep(&owner->store, author->store.session, given, stamp, err));
    tell_owner(owner, author, given);
    tell_watchers(server, author);
    return KILN_OK;
}

static kiln_status copy_name(char *out, size_t size, const char *field, const char *name, kiln_error *err)
{
    const size_t length = snprintf(out, size, "%s", name ? name : "");
    return length < size ? KILN_OK
                         : kiln_fail(err, KILN_ERR_LIMIT, "%s has %zu bytes; the limit is %zu", field, length,
                                     size - 1);
}

/* A withdrawal is kept too, since it still says whose the number was. */
static kiln_status wait_for_owner(kiln_session *author, const char *owner, const kiln_override *given,
                                  uint64_t stamp, kiln_error *err)
{
    kiln_waiting_override next = { .given = *given, .stamp = stamp };
    KILN_TRY(copy_name(next.owner, sizeof next.owner, "owner", owner, err));
    KILN_TRY(copy_name(next.param, sizeof next.param, "param", given->param, err));
    for (size_t i = author->waiting_overrides.count; i-- > 0;) {
        kiln_waiting_override *old = &author->waiting_overrides.items[i];
        if (strcmp(old->owner, next.owner) == 0 &&
            !kiln_override_fields_left(&old->given, old->param, given, next.param))
            kiln_array_remove(&author->waiting_overrides, old, 1);
    }
    if (author->waiting_overrides.count == KILN_MAX_RESTORED_OVERRIDES)
        return kiln_fail(err, KILN_ERR_LIMIT, "%d overrides are waiting for their owners, which is the limit",
                         KILN_MAX_RESTORED_OVERRIDES);
    return kiln_array_append(&author->waiting_overrides, &next, 1) ? KILN_OK : kiln_fail_memory(err);
}

/* The identity of the absent owner that had this number, or NULL. */
static const char *find_awaited(const kiln_session *author, uint32_t id)
{
    kiln_array_for_each(const kiln_waiting_override, waiting, &author->waiting_overrides)
        if (waiting->given.session == id)
            return waiting->owner;
    return NULL;
}

/* By the calendar, so that it also follows those of earlier daemons. `owner` may be NULL. */
static uint64_t next_stamp(const kiln_session *owner)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    const uint64_t now_ns = now.tv_sec * UINT64_C(1000000000) + now.tv_nsec;
    const size_t count = owner ? owner->store.overrides.count : 0;
    return count ? KILN_MAX(now_ns, owner->store.overrides.items[count - 1].stamp + 1) : now_ns;
}

kiln_status kiln_stage_change(kiln_server *server, kiln_request *request, const kiln_override *given,
                              kiln_error *err)
{
    kiln_session *author = request->session, *owner = find_owner(server, author, given->session);
    const char *identity = owner ? owner->identity : find_awaited(author, given->session);
    if (!identity)
        return kiln_fail(err, KILN_ERR_INVALID, "session is %u, which is not on this stage", given->session);
    const uint64_t stamp = next_stamp(owner);
    if (*identity)
        KILN_TRY(kiln_request_set_answer(request,
                                         json_pack("{s:s, s:o}", "owner", identity, "stamp",
                                                   json_sprintf("%llu", (unsigned long long)stamp)),
                                         err));
    return owner ? override(server, author, owner, given, stamp, err)
                 : wait_for_owner(author, identity, given, stamp, err);
}

kiln_status kiln_stage_restore_override(kiln_server *server, kiln_session *author,
                                        const kiln_restored_override *restored, kiln_error *err)
{
    if (!restored->owner || !*restored->owner)
        return kiln_fail(err, KILN_ERR_INVALID, "owner is missing; give the identity of a session");
    const long long given_stamp = restored->stamp ? strtoll(restored->stamp, NULL, 10) : 0;
    const uint64_t stamp = KILN_MAX(given_stamp, 0);
    /* A connection that broke may not have been missed yet, and its client then has two sessions. */
    kiln_session *owner = strcmp(author->identity, restored->owner) == 0 ? author : NULL;
    EACH_ON_STAGE(other, server, author)
        owner = owner != author && strcmp(other->identity, restored->owner) == 0 ? other : owner;
    return owner ? override(server, author, owner, &restored->override, stamp, err)
                 : wait_for_owner(author, restored->owner, &restored->override, stamp, err);
}

static void apply_waiting_overrides(kiln_server *server, kiln_session *author, kiln_session *owner)
{
    size_t kept = 0;
    kiln_array_for_each(kiln_waiting_override, waiting, &author->waiting_overrides) {
        waiting->given.param = waiting->param;
        if (strcmp(waiting->owner, owner->identity) == 0)
            override(server, author, owner, &waiting->given, waiting->stamp, NULL);
        else
            author->waiting_overrides.items[kept++] = *waiting;
    }
    author->waiting_overrides.count = kept;
}

kiln_status kiln_stage_rejoin(kiln_server *server, kiln_session *session, const kiln_hello *hello,
                              kiln_error *err)
{
    KILN_TRY(copy_name(session->identity, sizeof session->identity, "identity", hello->identity, err));
    bool is_free = hello->session && hello->session <= INT32_MAX;
    kiln_array_for_each(kiln_session *const, other, &server->sessions)
        is_free &= (*other)->id != hello->session;
    if (is_free) {
        session->id = session->store.session = hello->session;
        server->sessions_opened = KILN_MAX(server->sessions_opened, session->id);
    }
    if (*session->identity)
        EACH_ON_STAGE(author, server, session)
            apply_waiting_overrides(server, author, session);
    return KILN_OK;
}

void kiln_stage_leave(kiln_server *server, kiln_session *session)
{
    session->has_left_stage = true;
    EACH_ON_STAGE(other, server, session)
        for (kiln_override gone; kiln_override_withdraw_one(&other->store, session->store.session, &gone);)
            tell_owner(other, session, &gone);
    tell_watchers(server, session);
}
