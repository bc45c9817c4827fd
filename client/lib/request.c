/* request.c: sends requests within the daemon's credit, and hands each reply to whoever waits for it. */
#include "client.h"
#include "clock.h"
#include "recovery/recovery.h"

#include <stdlib.h>
#include <string.h>

/* Uploads gain nothing from a deeper queue, which would only hold more memory in both processes. */
enum { UPLOAD_WINDOW_BYTES = 6 * KILN_CHUNK_BYTES };

enum { INTERRUPT_EVERY_MS = 50 };

static _Thread_local kiln_interrupt_check interrupt_check;
static _Thread_local uint32_t
    interruptions; /* for a wait that has others inside it, as a lost client's does */

void kiln_interrupt_set(kiln_interrupt_check check)
{
    interrupt_check = check;
}

static kiln_status report(const kiln_error *error, kiln_error *err)
{
    if (err && error->code)
        *err = *error;
    return error->code;
}

bool kiln_client_failed_before(const kiln_client *client, uint32_t request)
{
    return client->deferred.code && (int32_t)(request - client->deferred_request) > 0; /* ids wrap round */
}

kiln_status kiln_client_take_deferred(kiln_client *client, kiln_error *err)
{
    kiln_status status = report(&client->deferred, err);
    client->deferred.code = KILN_OK;
    return status;
}

static kiln_status read_error(const kiln_reply *reply, kiln_error *err)
{
    json_t *json;
    KILN_TRY(kiln_json_parse(kiln_reply_part(reply, 0), &json, err));
    kiln_status status = kiln_json_to_error(json, err);
    json_decref(json);
    return status;
}

void kiln_request_retire(kiln_client *client, kiln_pending *pending)
{
    kiln_credit_refund(&client->spent, &pending->cost);
    kiln_array_remove(&client->pending, pending, 1);
}

static void settle(kiln_client *client, const kiln_reply *reply)
{
    kiln_array_for_each(kiln_pending, pending, &client->pending) {
        if (pending->id != reply->header.request)
            continue;
        if (client->recovery)
            kiln_recovery_note_reply(client, pending, reply);
        else
            kiln_request_retire(client, pending);
        return;
    }
}

static kiln_awaited *awaited_for(kiln_client *client, uint32_t id)
{
    for (size_t i = 0; i < KILN_MAX_RESULTS; i++)
        if (client->results[i].id == id)
            return &client->results[i];
    return client->call.id == id ? &client->call : NULL;
}

void kiln_client_deliver(kiln_client *client, kiln_reply *reply)
{
    const kiln_header header = reply->header;
    if (header.type == KILN_MSG_CLOSED) {
        read_error(reply, &client->broken);
        kiln_error_prefix(&client->broken, "the daemon ended the session: ");
        client->broken.code = KILN_ERR_DISCONNECTED;
    } else if (header.type == KILN_MSG_EVENT) {
        kiln_client_keep_event(client, reply);
    } else if (header.type < KILN_MSG_PING && header.request) {
        client->taken++;
        settle(client, reply);
        kiln_awaited *awaited = awaited_for(client, header.request);
        if (awaited) {
            kiln_reply_finish(&awaited->reply);
            awaited->reply = *reply;
            return;
        }
        if (header.type == KILN_MSG_ERROR && !kiln_client_failed_before(client, header.request)) {
            read_error(reply, &client->deferred);
            client->deferred_request = header.request;
        }
    }
    kiln_reply_finish(reply);
}

/* Whether the daemon says that it is ending, and not for anything that this client did. */
static bool is_last_word(const kiln_reply *reply, kiln_error *err)
{
    const kiln_status code = reply->header.type == KILN_MSG_CLOSED ? read_error(reply, err) : KILN_OK;
    return code == KILN_ERR_DEVICE || code == KILN_ERR_DISCONNECTED;
}

kiln_status kiln_client_pump(kiln_client *client, long timeout_ms, kiln_error *err)
{
    KILN_TRY(report(&client->broken, err));
    if (client->is_lost) {
        kiln_recovery_try(client, timeout_ms);
        return client->is_lost && !timeout_ms ? KILN_ERR_BUSY : report(&client->broken, err);
    }
    const bool recovers = client->recovery && client->greeted;
    kiln_reply reply;
    kiln_error cause;
    kiln_status status = kiln_link_receive(&client->link, timeout_ms, &reply, &cause);
    if (status == KILN_ERR_BUSY)
        return status;
    if (status == KILN_ERR_DISCONNECTED)
        kiln_child_explain(&client->child, &cause);
    if (recovers && (status ? status == KILN_ERR_DISCONNECTED : is_last_word(&reply, &cause))) {
        kiln_reply_finish(&reply);
        kiln_recovery_note_loss(client, &cause);
    } else if (status) {
        client->broken = cause;
    } else {
        kiln_client_deliver(client, &reply);
    }
    return report(&client->broken, err);
}

kiln_status kiln_client_drain(kiln_client *client, kiln_error *err)
{
    kiln_status status = KILN_OK;
    while (!status)
        status = kiln_client_pump(client, 0, err);
    return status == KILN_ERR_BUSY ? KILN_OK : status;
}

/* Ends the session, for a wait that was given up where it cannot be taken up again. */
static kiln_status abandon(kiln_client *client, kiln_error *err)
{
    kiln_error_format(&client->broken, KILN_ERR_DISCONNECTED, "an interrupted wait has ended the session");
    return report(&client->broken, err);
}

/* The socket of a restartable daemon outlasts it, so a greeting would wait there in vain. One that another
 * client started may have been dying as we came, and gets a second chance. */
static kiln_status check_child(kiln_client *client, bool *may_revive, kiln_error *err)
{
    if (!kiln_child_has_died(client->link.endpoint))
        return KILN_OK;
    if (*may_revive) {
        *may_revive = false;
        return kiln_child_revive(client->link.endpoint, err);
    }
    kiln_error_format(&client->broken, KILN_ERR_DISCONNECTED, "the private daemon has gone");
    kiln_child_explain(&client->child, &client->broken);
    return report(&client->broken, err);
}

/* Waits for one message. KILN_ERR_BUSY if the caller gives up first. */
static kiln_status wait_for_message(kiln_client *client, kiln_error *err)
{
    const double deadline_ms = client->greeted ? INFINITY : kiln_now_ms() + client->greeting_timeout_ms;
    for (bool may_revive = !*client->child.endpoint;;) {
        const long slice_ms = interrupt_check || !client->greeted ? INTERRUPT_EVERY_MS : -1;
        const uint32_t earlier_interruptions = interruptions;
        const kiln_status status = kiln_client_pump(client, slice_ms, err);
        const double now_ms = kiln_now_ms();
        /* Going by the clock, a long upload is interrupted too, though each of its waits is short. */
        if (interrupt_check && now_ms >= client->checked_ms + INTERRUPT_EVERY_MS && !client->broken.code) {
            client->checked_ms = now_ms;
            interruptions += interrupt_check() != 0;
        }
        client->interrupted = interruptions != earlier_interruptions;
        if (client->interrupted)
            return kiln_fail(err, KILN_ERR_BUSY, "the wait was interrupted");
        if (status != KILN_ERR_BUSY)
            return status;
        if (!client->greeted)
            KILN_TRY(check_child(client, &may_revive, err));
        if (now_ms >= deadline_ms)
            return kiln_fail(err, KILN_ERR_DISCONNECTED, "no daemon answered at %s within %u ms",
                             client->link.endpoint, client->greeting_timeout_ms);
    }
}

kiln_status kiln_client_await(kiln_client *client, kiln_awaited *awaited, kiln_reply *out, kiln_error *err)
{
    kiln_status status = KILN_OK;
    while (!status && !awaited->reply.header.type)
        status = wait_for_message(client, err);
    *out = awaited->reply;
    *awaited = (kiln_awaited){ 0 };
    if (status == KILN_ERR_BUSY && !client->greeted)
        status = abandon(client, err);
    if (!status && out->header.type == KILN_MSG_ERROR)
        status = read_error(out, err);
    if (!status && out->lacks_image)
        status =
            kiln_fail(err, KILN_ERR_MEMORY,
                      "cannot map the frame's image, for want of memory or file descriptors; draw it again");
    if (status)
        kiln_reply_finish(out);
    return status;
}

static kiln_status await_answer(kiln_client *client, json_t **answer, kiln_error *err)
{
    kiln_reply reply;
    KILN_TRY(kiln_client_await(client, &client->call, &reply, err));
    kiln_status status = answer ? kiln_json_parse(kiln_reply_part(&reply, 0), answer, err) : KILN_OK;
    kiln_reply_finish(&reply);
    return status;
}

static kiln_status read_greeting(kiln_client *client, json_t *answer, kiln_error *err)
{
    json_int_t requests, frames, bytes;
    json_t *limits;
    if (json_unpack(answer, "{s:{s:I, s:I, s:I}, s:o}", "credit", "requests", &requests, "frames", &frames,
                    "bytes", &bytes, "limits", &limits) != 0)
        return kiln_fail(err, KILN_ERR_PROTOCOL, "the daemon's greeting lacks its limits");
    client->session = json_integer_value(json_object_get(answer, "session"));
    client->credit = (kiln_credit){ requests, frames, bytes };
    memset(&client->limits, 0xff, sizeof client->limits); /* one that is not announced does not apply */
    return kiln_json_decode_known(&kiln_limits_layout, limits, &client->limits, err);
}

kiln_status kiln_client_ready(kiln_client *client, kiln_error *err)
{
    if (client->greeted || client->broken.code)
        return report(&client->broken, err);
    json_t *answer = NULL;
    if (!await_answer(client, &answer, &client->broken))
        read_greeting(client, answer, &client->broken);
    json_decref(answer);
    client->greeted = true;
    kiln_shared_memory_accept(&client->link.shared);
    if (client->recovery && !client->broken.code)
        return kiln_request_watch_settings(client, err);
    return report(&client->broken, err);
}

static kiln_status wait_for_credit(kiln_client *client, const kiln_credit *cost, kiln_error *err)
{
    kiln_credit limit = client->credit;
    if (!cost->frames && !client->spent.frames)
        limit.bytes = KILN_MIN(limit.bytes, UPLOAD_WINDOW_BYTES);
    kiln_status status = KILN_OK;
    while (!status && (client->is_lost || !kiln_credit_allows(&limit, &client->spent, cost)))
        status = wait_for_message(client, err);
    return status == KILN_ERR_BUSY && !cost->frames ? abandon(client, err) : status;
}

kiln_status kiln_request_open(kiln_client *client, kiln_message_type type, uint64_t bytes,
                              uint64_t reply_bytes, kiln_header *header, kiln_error *err)
{
    const kiln_credit cost = { 1, type == KILN_MSG_FRAME, bytes + reply_bytes };
    if (type != KILN_MSG_HELLO) {
        KILN_TRY(kiln_client_ready(client, err));
        KILN_TRY(kiln_limit_message(&client->limits, bytes, err)); /* which libzmq would not explain */
        KILN_TRY(wait_for_credit(client, &cost, err));
    }
    kiln_pending *pending = kiln_array_push(&client->pending);
    if (!pending)
        return kiln_fail_memory(err);
    client->last_request = client->last_request % UINT32_MAX + 1; /* never 0 */
    *pending = (kiln_pending){ .id = client->last_request, .cost = cost };
    kiln_credit_spend(&client->spent, &cost);
    *header = (kiln_header){ KILN_MAGIC, KILN_PROTOCOL_VERSION, type, pending->id, client->taken };
    return KILN_OK;
}

kiln_status kiln_request_transmit(kiln_client *client, const kiln_header *header, json_t *json,
                                  kiln_blob body, zmq_free_fn *release, void *owner, const kiln_blobs *blobs,
                                  kiln_error *err)
{
    const bool recovers = client->recovery && client->greeted;
    if (recovers)
        kiln_recovery_save(client, header->type, json, json ? (kiln_blob){ 0 } : body, blobs);
    const kiln_status status =
        kiln_link_send(&client->link, header, body, release, owner, blobs, &client->broken);
    if (recovers && status == KILN_ERR_DISCONNECTED) /* the next wait finds that, and it is sent again */
        client->broken.code = KILN_OK;
    return report(&client->broken, err);
}

char *kiln_request_text(const json_t *json)
{
    return json_dumps(json, JSON_COMPACT | JSON_REAL_PRECISION(9));
}

static kiln_status send_text(kiln_client *client, kiln_message_type type, json_t *json, kiln_blob text,
                             const kiln_blobs *blobs, kiln_error *err)
{
    kiln_header header;
    if (text.size > KILN_MAX_JSON_BYTES)
        return kiln_fail(err, KILN_ERR_LIMIT, "the request has %zu bytes of JSON; the limit is %d", text.size,
                         KILN_MAX_JSON_BYTES);
    KILN_TRY(kiln_request_open(client, type, text.size + kiln_blobs_bytes(blobs), 0, &header, err));
    return kiln_request_transmit(client, &header, json, text, NULL, NULL, blobs, err);
}

kiln_status kiln_request_send_json(kiln_client *client, kiln_message_type type, json_t *json,
                                   const kiln_blobs *blobs, kiln_error *err)
{
    char *text = kiln_request_text(json);
    const kiln_status status =
        text ? send_text(client, type, json, (kiln_blob){ text, strlen(text) }, blobs, err)
             : kiln_fail_memory(err);
    json_decref(json);
    free(text);
    return status;
}

kiln_status kiln_request_watch_settings(kiln_client *client, kiln_error *err)
{
    return kiln_request_send_json(client, KILN_MSG_TUNE, json_pack("{s:b}", "watch", true), NULL, err);
}

kiln_status kiln_client_greet(kiln_client *client, const kiln_hello *hello, kiln_error *err)
{
    json_t *json = kiln_json_encode(kiln_message_find(KILN_MSG_HELLO)->body, hello, NULL);
    KILN_TRY(kiln_request_send_json(client, KILN_MSG_HELLO, json, NULL, err));
    client->call.id = client->last_request;
    return KILN_OK;
}

kiln_status kiln_request_call(kiln_client *client, kiln_message_type type, json_t *body, json_t **answer,
                              kiln_error *err)
{
    KILN_TRY(kiln_request_send_json(client, type, body, NULL, err));
    client->call.id = client->last_request;
    return await_answer(client, answer, err);
}

static kiln_status send_body(kiln_client *client, kiln_message_type type, uint64_t handle, const void *body,
                             kiln_error *err)
{
    const kiln_message_row *row = kiln_message_find(type);
    KILN_TRY(kiln_layout_check(row->body, body, &client->handles, err));
    kiln_blobs blobs = { 0 };
    json_t *json = kiln_json_encode(row->body, body, &blobs);
    if (row->handle && json_object_set_new(json, "handle", json_integer((json_int_t)handle)) != 0) {
        json_decref(json);
        return kiln_fail_memory(err);
    }
    return kiln_request_send_json(client, type, json, &blobs, err);
}

kiln_status kiln_request_ask(kiln_client *client, kiln_message_type type, uint64_t handle, const void *body,
                             json_t **answer, kiln_error *err)
{
    KILN_TRY(send_body(client, type, handle, body, err));
    client->call.id = client->last_request;
    return await_answer(client, answer, err);
}

kiln_status kiln_request_send(kiln_client *client, kiln_message_type type, uint64_t handle, const void *body,
                              kiln_error *err)
{
    const bool window =
        type == KILN_MSG_TARGET && ((const kiln_target_desc *)body)->flags & KILN_TARGET_WINDOW;
    if (type != KILN_MSG_SHADER && type != KILN_MSG_FONT && !window)
        return send_body(client, type, handle, body, err);
    const kiln_status status = kiln_request_ask(client, type, handle, body, NULL, err);
    return status == KILN_ERR_BUSY ? abandon(client, err) : status;
}
