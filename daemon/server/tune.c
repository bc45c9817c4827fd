/* tune.c: the settings of any session's target, found by name. */

#include "targets.h"

#include <inttypes.h>

typedef struct {
    const char *client, *label; /* NULL matches any */
    const kiln_session *only;   /* likewise */
    target_resource *found;
    kiln_session *owner; /* of that one */
    size_t count;
    char matches[600], others[600]; /* lists for people */
} search;

static bool is_client(const kiln_session *session, const char *client)
{
    char id[24];
    snprintf(id, sizeof id, "%" PRIu64, session->id);
    return strcmp(id, client) == 0 || strncmp(session->name, client, sizeof session->name - 1) == 0;
}

static void consider(search *wanted, kiln_session *session, target_resource *target)
{
    const char *label = target->base.label;
    const bool matches =
        (!wanted->client || is_client(session, wanted->client)) &&
        (!wanted->label || strncmp(label, wanted->label, sizeof target->base.label - 1) == 0);
    char *list = matches ? wanted->matches : wanted->others;
    const size_t used = strlen(list);
    snprintf(list + used, sizeof wanted->matches - used, "%s\"%s\" of client %" PRIu64 " (%s)",
             used ? ", " : "", label, session->id, session->name);
    wanted->found = matches ? target : wanted->found;
    wanted->owner = matches ? session : wanted->owner;
    wanted->count += matches;
}

static kiln_status find(const kiln_server *server, search *wanted, kiln_error *err)
{
    kiln_array_for_each(kiln_session *const, session, &server->sessions)
        EACH_TARGET(target, *session)
            if (!wanted->only || *session == wanted->only)
                consider(wanted, *session, target->resource);
    if (wanted->count == 1)
        return KILN_OK;
    if (wanted->count)
        return kiln_fail(err, KILN_ERR_INVALID,
                         "%zu targets match; name one by its label and its client's id: %s", wanted->count,
                         wanted->matches);
    kiln_error_format(err, KILN_ERR_INVALID, "; there %s%s", *wanted->others ? "is " : "are none",
                      wanted->others);
    if (wanted->client)
        kiln_error_prefix(err, " of a client \"%.80s\"", wanted->client);
    if (wanted->label)
        kiln_error_prefix(err, " \"%.80s\"", wanted->label);
    kiln_error_prefix(err, "there is no target");
    return KILN_ERR_INVALID;
}

/* Of one target's window or, with none, of every window. */
static void ask_for_redraws(const kiln_server *server, const target_resource *only)
{
    kiln_array_for_each(kiln_session *const, session, &server->sessions)
        EACH_TARGET(each, *session) {
            const target_resource *target = each->resource;
            if (each->window && (!only || target == only))
                kiln_session_post(
                    *session, &(kiln_event){ .type = KILN_EVENT_REDRAW, .target.id = target->base.handle });
        }
}

kiln_status kiln_request_tune(kiln_server *server, kiln_request *request, json_t *body, kiln_error *err)
{
    search wanted = { .only = request->session->peer.remote ? request->session : NULL };
    json_t *changes = NULL;
    int watch = request->session->watches_settings;
    json_error_t fault;
    if (json_unpack_ex(body, &fault, JSON_STRICT, "{s?s, s?s, s?o, s?b}", "client", &wanted.client, "target",
                       &wanted.label, "settings", &changes, "watch", &watch) != 0 ||
        (changes && !json_is_object(changes)))
        return kiln_fail(
            err, KILN_ERR_INVALID,
            "tune takes the strings client and target, the object settings, and the boolean watch");
    if (wanted.client || wanted.label)
        KILN_TRY(find(server, &wanted, err));
    KILN_TRY(kiln_request_change_settings(server, request, wanted.found ? &wanted.found->overrides : NULL,
                                          changes, err));
    request->session->watches_settings = watch;
    if (!json_object_size(changes))
        return KILN_OK;
    if (wanted.owner)
        wanted.owner->settings_unreported = true;
    ask_for_redraws(server, wanted.found);
    return KILN_OK;
}
