/* connect.c: finding or starting a daemon, and the calls that concern it as a whole. */
#include "client.h"
#include "clock.h"
#include "record/recorder.h"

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

/* With no endpoint, starts a private daemon. */
static kiln_status attach(const kiln_connect_desc *desc, const char *endpoint, bool wait, kiln_client **out,
                          kiln_error *err)
{
    kiln_client *client = calloc(1, sizeof *client);
    if (!client)
        return kiln_fail_memory(err);
    client->greeting_timeout_ms = desc->timeout_ms ? desc->timeout_ms : DEFAULT_TIMEOUT_MS;
    const kiln_hello hello = { desc->name ? desc->name : program_invocation_short_name,
                               desc->flags & KILN_CONNECT_LATEST ? KILN_MODE_LATEST : KILN_MODE_QUEUE,
                               desc->stage,
                               (desc->flags & KILN_CONNECT_HIDDEN ? KILN_HELLO_HIDDEN : 0) |
                                   (desc->flags & KILN_CONNECT_WATCH ? KILN_HELLO_WATCH : 0) |
                                   (desc->flags & KILN_CONNECT_REPLAY ? KILN_HELLO_REPLAY : 0) };
    char own[KILN_ENDPOINT_BYTES];
    kiln_status status = endpoint ? KILN_OK : kiln_child_start(&client->child, desc->daemon_args, own, err);
    if (!status)
        status = kiln_link_open(&client->link, endpoint ? endpoint : own, desc->key, desc->daemon_key, err);
    if (!status)
        status = kiln_client_greet(client, &hello, err);
    if (!status && wait)
        status = kiln_client_ready(client, err);
    if (!status)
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
        kiln_status status = attach(desc, endpoint, true, out, err);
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
        return attach(&desc, NULL, wait, out, err);
    }
    if ((desc.endpoint || existing) && desc.daemon_args && *desc.daemon_args)
        return kiln_fail(
            err, KILN_ERR_INVALID,
            "daemon_args are for a daemon that is started, and an existing one is asked for; use "
            "KILN_CONNECT_PRIVATE in its place, or leave them out");
    const char *named = desc.endpoint ? desc.endpoint : getenv("KILN_ENDPOINT");
    if (named && *named)
        return attach(&desc, named, wait, out, err);

    char endpoint[KILN_ENDPOINT_BYTES];
    kiln_status status = kiln_endpoint_default(endpoint, false, err);
    if (existing)
        return status ? status : attach(&desc, endpoint, wait, out, err);
    if (desc.stage && *desc.stage)
        return status ? status : attach_shared(&desc, endpoint, out, err);
    if (!status && access(endpoint + strlen("ipc://"), F_OK) == 0 && !attach(&desc, endpoint, true, out, err))
        return KILN_OK;
    return attach(&desc, NULL, wait, out, err);
}

void kiln_disconnect(kiln_client *client)
{
    if (!client)
        return;
    kiln_record_stop(client, NULL);
    const kiln_header goodbye = { KILN_MAGIC, KILN_PROTOCOL_VERSION, KILN_MSG_GOODBYE, 0, client->taken };
    bool polite = client->greeted && !client->broken.code && !client->child.pid &&
                  !kiln_link_send(&client->link, &goodbye, (kiln_blob){ 0 }, NULL, NULL, NULL, NULL);
    kiln_link_close(&client->link, polite);
    kiln_child_stop(&client->child, client->interrupted);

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
