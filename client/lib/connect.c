/* connect.c: finding or starting a daemon, and the calls that concern it as a whole. */
#include "client.h"
#include "clock.h"
#include "record/recorder.h"
#include "recovery/recovery.h"

#include <errno.h>
#include <kiln/record.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { DEFAULT_TIMEOUT_MS = 10000, RETRY_US = 10000 };

const char *kiln_version(void)
{
    return KILN_VERSION;
}

kiln_status kiln_desc_read(void *out, size_t size, const void *desc, kiln_error *err)
{
    uint32_t given = desc ? *(const uint32_t *)desc : 0;
    if (given < sizeof given || given > UINT16_MAX)
        return kiln_fail(err, KILN_ERR_INVALID,
                         desc ? "size is %u; set it to sizeof the struct" : "the struct is NULL", given);
    kiln_status status = kiln_struct_read(out, size, desc, given, err);
    if (status)
        kiln_error_prefix(err, "the struct");
    return status;
}

static const char *name_of(const kiln_connect_desc *desc)
{
    return desc->name ? desc->name : program_invocation_short_name;
}

/* Keeps what connecting again will need. */
static kiln_status prepare_to_recover(kiln_client *client, const kiln_connect_desc *desc, kiln_error *err)
{
    size_t count = 0;
    while (desc->daemon_args && desc->daemon_args[count])
        count++;
    char **args = calloc(count + 1, sizeof *args);
    client->desc = (kiln_connect_desc){ .flags = desc->flags & ~KILN_CONNECT_RECOVER,
                                        .name = strdup(name_of(desc)),
                                        .daemon_args = (const char *const *)args,
                                        .timeout_ms = desc->timeout_ms,
                                        .stage = strdup(desc->stage ? desc->stage : "") };
    bool copied = args && client->desc.name && client->desc.stage;
    for (size_t i = 0; copied && i < count; i++)
        copied = (args[i] = strdup(desc->daemon_args[i])) != NULL;
    return copied ? kiln_recovery_create(client, desc, err) : kiln_fail_memory(err);
}

static void free_desc(const kiln_connect_desc *desc)
{
    for (const char *const *arg = desc->daemon_args; arg && *arg; arg++)
        free((void *)*arg);
    free((void *)desc->daemon_args);
    free((void *)desc->name);
    free((void *)desc->stage);
}

static kiln_status open_session(kiln_client *client, const kiln_connect_desc *desc, const char *endpoint,
                                const kiln_client *former, kiln_error *err)
{
    client->greeting_timeout_ms = desc->timeout_ms ? desc->timeout_ms : DEFAULT_TIMEOUT_MS;
    if (desc->flags & KILN_CONNECT_RECOVER)
        KILN_TRY(prepare_to_recover(client, desc, err));
    const char *const *args = client->recovery ? client->desc.daemon_args : desc->daemon_args;
    KILN_TRY(endpoint ? kiln_child_revive(endpoint, err)
                      : kiln_child_start(&client->child, args, client->recovery, err));
    KILN_TRY(kiln_link_open(&client->link, endpoint ? endpoint : client->child.endpoint, desc->key,
                            desc->daemon_key, err));
    const kiln_client *self = former ? former : client;
    const kiln_hello hello = { name_of(desc),
                               desc->flags & KILN_CONNECT_LATEST ? KILN_MODE_LATEST : KILN_MODE_QUEUE,
                               desc->stage,
                               (desc->flags & KILN_CONNECT_HIDDEN ? KILN_HELLO_HIDDEN : 0) |
                                   (desc->flags & KILN_CONNECT_WATCH ? KILN_HELLO_WATCH : 0) |
                                   (desc->flags & KILN_CONNECT_REPLAY ? KILN_HELLO_REPLAY : 0),
                               self->recovery ? self->identity : NULL,
                               self->session,
                               *client->link.shared.name ? client->link.shared.name : NULL };
    return kiln_client_greet(client, &hello, err);
}

/* With no endpoint, starts a private daemon. `former` is the lost client that the session is for, or NULL. */
static kiln_status attach(const kiln_connect_desc *desc, const char *endpoint, bool wait,
                          const kiln_client *former, kiln_client **out, kiln_error *err)
{
    kiln_client *client = calloc(1, sizeof *client);
    if (!client)
        return kiln_fail_memory(err);
    kiln_status status = open_session(client, desc, endpoint, former, err);
    if (!status && wait)
        status = kiln_client_ready(client, err);
    if (!status && !former)
        status = kiln_recorder_start(client, desc, err);
    if (status)
        kiln_disconnect(client);
    else
        *out = client;
    return status;
}

/* The daemon's lock decides between clients that race. The loser tries again, since the holder may have yet
 * to listen, or be ending. */
static kiln_status attach_shared(const kiln_connect_desc *desc, const char *endpoint, kiln_client **out,
                                 kiln_error *err)
{
    const uint32_t timeout_ms = desc->timeout_ms ? desc->timeout_ms : DEFAULT_TIMEOUT_MS;
    const double deadline_ms = kiln_now_ms() + timeout_ms;
    for (int started = 0;;) {
        kiln_status status = attach(desc, endpoint, true, NULL, out, err);
        if (!status)
            (*out)->fallback = KILN_STARTS_SHARED;
        if (status != KILN_ERR_DISCONNECTED || started == 2 || kiln_now_ms() > deadline_ms)
            return status;
        status = kiln_child_start_shared(desc->daemon_args, timeout_ms, err);
        if (status == KILN_ERR_BUSY)
            usleep(RETRY_US);
        else if (status)
            return status;
        started += !status;
    }
}

kiln_status kiln_connect_again(kiln_client *client, kiln_client **out, kiln_error *err)
{
    kiln_connect_desc desc = client->desc;
    desc.key = client->link.key;
    desc.daemon_key = client->link.daemon_key;
    const char *endpoint = *client->child.endpoint ? client->child.endpoint : client->link.endpoint;
    return attach(&desc, endpoint, false, client, out, err);
}

void kiln_connect_fall_back(kiln_client *client, kiln_error *err)
{
    const kiln_connect_desc *desc = &client->desc;
    if (client->fallback == KILN_STARTS_SHARED)
        kiln_child_start_shared(desc->daemon_args, client->greeting_timeout_ms, err);
    else if (client->fallback == KILN_STARTS_PRIVATE && !*client->child.endpoint)
        kiln_child_start(&client->child, desc->daemon_args, true, err);
}

kiln_status kiln_connect(const kiln_connect_desc *given, kiln_client **out, kiln_error *err)
{
    *out = NULL;
    kiln_connect_desc desc = { 0 };
    if (given)
        KILN_TRY(kiln_desc_read(&desc, sizeof desc, given, err));
    const bool wait = !(desc.flags & KILN_CONNECT_NO_WAIT), existing = desc.flags & KILN_CONNECT_EXISTING;
    if (desc.flags & KILN_CONNECT_PRIVATE) {
        if (existing || desc.endpoint)
            return kiln_fail(err, KILN_ERR_INVALID,
                             "a private daemon and an existing one are both asked for");
        return attach(&desc, NULL, wait, NULL, out, err);
    }
    if ((desc.endpoint || existing) && desc.daemon_args && *desc.daemon_args)
        return kiln_fail(
            err, KILN_ERR_INVALID,
            "daemon_args are for a daemon that is started, and an existing one is asked for; use "
            "KILN_CONNECT_PRIVATE in its place, or leave them out");
    const char *named = desc.endpoint ? desc.endpoint : getenv("KILN_ENDPOINT");
    if (named && *named)
        return attach(&desc, named, wait, NULL, out, err);

    char endpoint[KILN_ENDPOINT_BYTES];
    kiln_status status = kiln_endpoint_default(endpoint, false, err);
    if (existing)
        return status ? status : attach(&desc, endpoint, wait, NULL, out, err);
    if (desc.stage && *desc.stage)
        return status ? status : attach_shared(&desc, endpoint, out, err);
    if (!status && access(endpoint + strlen("ipc://"), F_OK) == 0 &&
        !attach(&desc, endpoint, true, NULL, out, err)) {
        (*out)->fallback = KILN_STARTS_PRIVATE;
        return KILN_OK;
    }
    return attach(&desc, NULL, wait, NULL, out, err);
}

void kiln_disconnect(kiln_client *client)
{
    if (!client)
        return;
    client->broken.code = client->is_lost ? KILN_ERR_DISCONNECTED : client->broken.code;
    kiln_recovery_destroy(client);
    kiln_record_stop(client, NULL);
    const kiln_header goodbye = { KILN_MAGIC, KILN_PROTOCOL_VERSION, KILN_MSG_GOODBYE, 0, client->taken };
    bool polite = client->greeted && !client->broken.code && !*client->child.endpoint &&
                  !kiln_link_send(&client->link, &goodbye, (kiln_blob){ 0 }, NULL, NULL, NULL, NULL);
    kiln_link_close(&client->link, polite);
    kiln_child_stop(&client->child, client->interrupted);
    free_desc(&client->desc);

    kiln_reply_finish(&client->call.reply);
    for (size_t i = 0; i < KILN_MAX_RESULTS; i++)
        kiln_reply_finish(&client->results[i].reply);
    kiln_array_for_each(kiln_slot, slot, &client->handles.slots)
        kiln_shape_destroy(slot->object, slot->kind);
    kiln_poser_finish(&client->poser);
    kiln_array_for_each(kiln_frame_body *, body, &client->bodies) {
        kiln_buffer_finish(&(*body)->bytes);
        free(*body);
    }
    kiln_array_finish(&client->bodies);
    kiln_array_finish(&client->handles.slots);
    kiln_array_finish(&client->free_slots);
    kiln_array_finish(&client->pending);
    kiln_events_finish(&client->events);
    kiln_event_finish(&client->event);
    free(client);
}

const char *kiln_client_endpoint(const kiln_client *client)
{
    return client->link.endpoint;
}

kiln_status kiln_sync(kiln_client *client, kiln_error *err)
{
    KILN_TRY(kiln_request_call(client, KILN_MSG_SYNC, json_object(), NULL, err));
    return kiln_client_take_deferred(client, err);
}

static kiln_status call_for_text(kiln_client *client, kiln_message_type type, json_t *body, char **text,
                                 kiln_error *err)
{
    *text = NULL;
    json_t *answer = NULL;
    KILN_TRY(kiln_request_call(client, type, body, &answer, err));
    *text = json_dumps(answer, JSON_REAL_PRECISION(9));
    json_decref(answer);
    return *text ? KILN_OK : kiln_fail_memory(err);
}

kiln_status kiln_status_json(kiln_client *client, char **json, kiln_error *err)
{
    return call_for_text(client, KILN_MSG_STATUS, json_object(), json, err);
}

uint32_t kiln_client_session(const kiln_client *client)
{
    return client->session;
}

kiln_status kiln_stage_json(kiln_client *client, char **json, kiln_error *err)
{
    return call_for_text(client, KILN_MSG_STAGE, json_object(), json, err);
}

kiln_status kiln_stage_override(kiln_client *client, const kiln_override *desc, kiln_error *err)
{
    kiln_override body;
    KILN_TRY(kiln_desc_read(&body, sizeof body, desc, err));
    return kiln_request_ask(client, KILN_MSG_OVERRIDE, 0, &body, NULL, err);
}

kiln_status kiln_settings_json(kiln_client *client, kiln_target target, char **json, kiln_error *err)
{
    return call_for_text(client, KILN_MSG_SETTINGS, json_pack("{s:I}", "handle", (json_int_t)target.id), json,
                         err);
}

kiln_status kiln_set(kiln_client *client, kiln_target target, const char *key, const char *value,
                     kiln_error *err)
{
    json_t *body = json_pack("{s:s, s:I}", key, value, "handle", (json_int_t)target.id);
    if (!body || strcmp(key, "handle") == 0) {
        json_decref(body);
        return kiln_fail(err, KILN_ERR_INVALID, "a setting needs a name and a value, both in UTF-8");
    }
    return kiln_request_call(client, KILN_MSG_SETTINGS, body, NULL, err);
}

kiln_status kiln_tune(kiln_client *client, const char *owner, const char *label, const char *const *changes,
                      char **json, kiln_error *err)
{
    if (json)
        *json = NULL;
    json_t *settings = json_object();
    for (; changes && changes[0]; changes += 2)
        if (!changes[1] || json_object_set_new(settings, changes[0], json_string(changes[1])) != 0) {
            json_decref(settings);
            return kiln_fail(err, KILN_ERR_INVALID, "a setting needs a name and a value, both in UTF-8");
        }
    json_t *body = json_pack("{s:o*, s:o*, s:o}", "client", owner ? kiln_json_text(owner) : NULL, "target",
                             label ? kiln_json_text(label) : NULL, "settings", settings);
    return json ? call_for_text(client, KILN_MSG_TUNE, body, json, err)
                : kiln_request_call(client, KILN_MSG_TUNE, body, NULL, err);
}
