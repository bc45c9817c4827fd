#include "stage.h"
#include "view/pick.h"

kiln_session *kiln_stage_next(const kiln_server *server, const kiln_session *session,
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
    for (kiln_session *other = NULL; (other = kiln_stage_next(server, session, other));)
/* NOLINTEND(bugprone-macro-parentheses) */

kiln_status kiln_stage_set(kiln_server *server, kiln_session *session, kiln_error *err)
{
    kiln_scene *scene = &server->front.scene;
    scene->lasting = *session->stage;
    scene->layers.count = 0;
    EACH_ON_STAGE(other, server, session) {
        kiln_layer *layer = other == session ? NULL : other->layer;
        if ((other == session || kiln_stage_shows(other, session)) &&
            !kiln_array_append(&scene->layers, &layer, 1))
            return kiln_fail_memory(err);
    }
    return KILN_OK;
}

static void tell_watchers(kiln_server *server, const kiln_session *session)
{
    EACH_ON_STAGE(other, server, session)
        if (other != session && other->flags & KILN_HELLO_WATCH)
            kiln_session_post(other,
                              &(kiln_event){ .type = KILN_EVENT_STAGE, .session = session->store.session });
}

/* Frames that show nothing tell nobody, or two viewers would keep each other drawing. */
static void keep_layer(kiln_server *server, kiln_session *session)
{
    kiln_scene *scene = &server->front.scene;
    kiln_layer *old = session->layer;
    session->layer = scene->own;
    scene->own = old;
    if (!old || (!(session->flags & KILN_HELLO_HIDDEN) &&
                 !(kiln_layer_is_empty(old) && kiln_layer_is_empty(session->layer))))
        tell_watchers(server, session);
}

void kiln_stage_strike(kiln_server *server, kiln_session *session, bool good)
{
    if (good && *session->stage)
        keep_layer(server, session);
    if (server->front.scene.own)
        kiln_layer_release_resources(server->front.scene.own);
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
    kiln_picks_resolve(&request->job);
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

kiln_status kiln_stage_change(kiln_server *server, kiln_session *author, const kiln_override *given,
                              kiln_error *err)
{
    kiln_session *owner = find_owner(server, author, given->session);
    if (!owner)
        return kiln_fail(err, KILN_ERR_INVALID, "session is %u, which is not on this stage", given->session);
    KILN_TRY(kiln_override_keep(&owner->store, author->store.session, given, err));
    tell_owner(owner, author, given);
    tell_watchers(server, author);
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
