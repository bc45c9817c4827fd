#include "recovery.h"
#include "clock.h"
#include "journal.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

enum {
    DEFAULT_PATIENCE_MS = 30000,
    RETRY_MS = 100,
    LONGEST_WAIT_MS = 50,
    MOST_LOSSES_OF_A_REQUEST = 3,
    MOST_LOSSES_IN_A_ROW = 8,
};

typedef struct kiln_recovery {
    kiln_journal journal;
    bool is_incomplete; /* memory ran out, so there is no way back */
    uint32_t patience_ms;
    uint32_t losses; /* with work outstanding, since any was seen to finish */

    /* While the client is lost. */
    kiln_error cause;
    kiln_error obstacle; /* why it could not start a daemon */
    double retry_at_ms, give_up_at_ms;
    kiln_client *candidate; /* a session that has said hello, or NULL, */
    double tried_at_ms;     /* and when */
} kiln_recovery;

kiln_status kiln_recovery_create(kiln_client *client, const kiln_connect_desc *desc, kiln_error *err)
{
    uint64_t random;
    if (getrandom(&random, sizeof random, 0) != sizeof random ||
        !(client->recovery = calloc(1, sizeof *client->recovery)))
        return kiln_fail_memory(err);
    snprintf(client->identity, sizeof client->identity, "%016" PRIx64, random);
    client->recovery->journal.is_staged = desc->stage && *desc->stage;
    client->recovery->patience_ms = desc->timeout_ms ? desc->timeout_ms : DEFAULT_PATIENCE_MS;
    return KILN_OK;
}

void kiln_recovery_destroy(kiln_client *client)
{
    if (!client->recovery)
        return;
    kiln_array_for_each(kiln_pending, pending, &client->pending)
        kiln_saved_destroy(pending->saved);
    kiln_disconnect(client->recovery->candidate);
    kiln_journal_finish(&client->recovery->journal);
    free(client->recovery);
    client->recovery = NULL;
}

/* ---- Keeping the journal ---- */

void kiln_recovery_save(kiln_client *client, kiln_message_type type, json_t *json, kiln_blob records,
                        const kiln_blobs *blobs)
{
    kiln_pending *pending = &client->pending.items[client->pending.count - 1];
    pending->saved = kiln_saved_create(type, json, records, blobs);
    client->recovery->is_incomplete |= !pending->saved;
}

/* Whether it must enter the journal in its turn. A handle is given up even if the daemon never had it. */
static bool has_changed_something(kiln_message_type type, const kiln_reply *reply)
{
    if (type == KILN_MSG_FRAME)
        return reply->header.type == KILN_MSG_RESULT && !kiln_result_was_dropped(kiln_reply_part(reply, 0));
    return type == KILN_MSG_DESTROY ||
           (reply->header.type == KILN_MSG_DONE &&
            (kiln_message_find(type)->handle || type == KILN_MSG_TUNE || type == KILN_MSG_SYNC));
}

/* Its caller waits for the answer, so overrides come in order. Only an owner that recovers has an identity.
 */
static void note_override(kiln_recovery *recovery, const kiln_saved *request, const kiln_reply *reply)
{
    json_t *answer = NULL;
    recovery->is_incomplete |= kiln_json_parse(kiln_reply_part(reply, 0), &answer, NULL) != KILN_OK;
    const char *owner = json_string_value(json_object_get(answer, "owner"));
    const char *stamp = json_string_value(json_object_get(answer, "stamp"));
    recovery->is_incomplete |=
        owner && stamp && !kiln_journal_note_override(&recovery->journal, request, owner, stamp);
    json_decref(answer);
}

void kiln_recovery_note_reply(kiln_client *client, kiln_pending *pending, const kiln_reply *reply)
{
    kiln_recovery *recovery = client->recovery;
    kiln_saved *saved = pending->saved;
    if (saved && saved->type == KILN_MSG_OVERRIDE)
        note_override(recovery, saved, reply);
    pending->is_answered = saved && has_changed_something(saved->type, reply);
    if (!pending->is_answered) {
        kiln_saved_destroy(saved);
        kiln_request_retire(client, pending);
    } else if (saved->type == KILN_MSG_FRAME || saved->type == KILN_MSG_SYNC) {
        recovery->losses = 0;
    }
    while (client->pending.count && client->pending.items->is_answered) {
        if (recovery->is_incomplete)
            kiln_saved_destroy(client->pending.items->saved);
        else
            recovery->is_incomplete =
                !kiln_journal_commit(&recovery->journal, client, client->pending.items->saved);
        kiln_request_retire(client, client->pending.items);
    }
}

void kiln_recovery_note_event(kiln_client *client, const kiln_event *event, json_t *json)
{
    kiln_recovery *recovery = client->recovery;
    if (event->type == KILN_EVENT_RESIZE)
        kiln_journal_note_resize(&recovery->journal, event);
    recovery->is_incomplete |= !kiln_journal_note_settings(&recovery->journal, json);
}

/* ---- Losing the daemon ---- */

static void give_up(kiln_client *client, const char *why)
{
    kiln_error_format(&client->broken, KILN_ERR_DISCONNECTED, "%s, and %s", client->recovery->cause.message,
                      why);
    client->is_lost = false;
}

static void count_loss(kiln_client *client)
{
    if (++client->recovery->losses == MOST_LOSSES_IN_A_ROW)
        give_up(client, "each new daemon was lost too before it had drawn a frame");
}

/* These run the client's own code or data through the driver or a parser, and their errors reach it. */
static bool can_kill(kiln_message_type type)
{
    return type == KILN_MSG_FRAME || type == KILN_MSG_SHADER || type == KILN_MSG_FONT;
}

/* Answers a request in the daemon's place. */
static void refuse(kiln_client *client, const kiln_pending *pending)
{
    kiln_error error;
    kiln_reply reply;
    kiln_error_format(&error, KILN_ERR_DEVICE, "the daemon was lost %u times during this %s: %s",
                      pending->losses, kiln_message_find(pending->saved->type)->name,
                      client->recovery->cause.message);
    if (kiln_link_invent_refusal(&client->link, pending->id, &error, &reply))
        kiln_client_deliver(client, &reply);
    else
        client->recovery->is_incomplete = true;
}

/* NULL if there is none. */
static const kiln_pending *find_culprit(const kiln_client *client)
{
    kiln_array_for_each(const kiln_pending, pending, &client->pending)
        if (pending->losses >= MOST_LOSSES_OF_A_REQUEST && !pending->is_answered &&
            can_kill(pending->saved->type))
            return pending;
    return NULL;
}

void kiln_recovery_note_loss(kiln_client *client, const kiln_error *cause)
{
    kiln_recovery *recovery = client->recovery;
    recovery->cause = *cause;
    recovery->obstacle.code = KILN_OK;
    recovery->retry_at_ms = kiln_now_ms();
    recovery->give_up_at_ms = recovery->retry_at_ms + recovery->patience_ms;
    client->is_lost = true;
    kiln_array_for_each(kiln_pending, pending, &client->pending)
        pending->losses++;
    if (client->pending.count)
        count_loss(client);
    for (const kiln_pending *culprit; !recovery->is_incomplete && (culprit = find_culprit(client));)
        refuse(client, culprit);
    if (recovery->is_incomplete)
        give_up(client, "there was no memory for a copy of the session");
}

/* ---- Finding another ---- */

static bool has_window(const kiln_client *client)
{
    kiln_array_for_each(const kiln_slot, slot, &client->recovery->journal.entries.slots)
        if (slot->object && ((const kiln_journal_entry *)slot->object)->flags & KILN_TARGET_WINDOW)
            return true;
    return false;
}

static void adopt_events(kiln_client *client, kiln_client *session)
{
    const double now_ms = kiln_now_ms();
    if (has_window(client)) /* no key that was held will be seen to rise */
        kiln_events_push(&client->events, &(kiln_event){ .type = KILN_EVENT_LOST, .time_ms = now_ms });
    kiln_events_push(&client->events, &(kiln_event){ .type = KILN_EVENT_RECONNECTED,
                                                     .time_ms = now_ms,
                                                     .text = client->recovery->cause.message });
    while (kiln_events_first(&session->events)) {
        kiln_event event = kiln_events_pop(&session->events);
        kiln_events_push(&client->events, &event);
        kiln_event_finish(&event);
    }
}

/* The two trade connections, and the client keeps its recording. */
static void adopt(kiln_client *client, kiln_client *session)
{
    const kiln_link old = client->link;
    client->link = session->link;
    client->link.recorder = old.recorder;
    session->link = old;
    session->link.recorder = NULL;
    session->broken.code = KILN_ERR_DISCONNECTED;

    client->session = session->session;
    client->limits = session->limits;
    client->credit = session->credit;
    client->taken = session->taken;
    client->is_lost = false;
    adopt_events(client, session);
    if (session->deferred.code && !client->deferred.code) {
        client->deferred = session->deferred;
        client->deferred_request = client->last_request - INT32_MAX / 2; /* before all that are awaited */
        kiln_error_prefix(&client->deferred, "the new daemon refused part of the session: ");
    }
}

/* They fit the credit, since they all hold theirs. If the daemon has gone again, the next wait finds that. */
static void send_again(kiln_client *client)
{
    kiln_recorder *recorder = client->link.recorder;
    client->link.recorder = NULL;
    kiln_array_for_each(kiln_pending, pending, &client->pending) {
        const kiln_saved *saved = pending->saved;
        const kiln_header header = { KILN_MAGIC, KILN_PROTOCOL_VERSION, saved->type, pending->id,
                                     client->taken };
        char *text = saved->json ? kiln_request_text(saved->json) : NULL;
        const kiln_blob body = text ? (kiln_blob){ text, strlen(text) } : saved->records;
        pending->is_answered = false;
        if ((saved->json && !text) ||
            kiln_link_send(&client->link, &header, body, NULL, NULL, &saved->blobs, NULL) == KILN_ERR_MEMORY)
            give_up(client, "there was no memory to send its requests again");
        free(text);
    }
    client->link.recorder = recorder;
}

static void end_attempt(kiln_recovery *recovery)
{
    kiln_disconnect(recovery->candidate);
    recovery->candidate = NULL;
    recovery->retry_at_ms = kiln_now_ms() + RETRY_MS;
}

/* There was no daemon at `absent_at_ms`, which is long ago if the client seldom polls. */
static void fail_attempt(kiln_client *client, double absent_at_ms, kiln_error *error)
{
    kiln_recovery *recovery = client->recovery;
    if (absent_at_ms < recovery->give_up_at_ms) {
        kiln_connect_fall_back(client, &recovery->obstacle);
    } else {
        error = recovery->obstacle.code ? &recovery->obstacle : error;
        kiln_error_prefix(error, "no other took its place: ");
        give_up(client, error->message);
    }
    end_attempt(recovery);
}

static void begin_attempt(kiln_client *client)
{
    kiln_recovery *recovery = client->recovery;
    kiln_error error;
    recovery->tried_at_ms = kiln_now_ms();
    const kiln_status status = kiln_child_probe(client->link.endpoint, &error);
    if (status == KILN_ERR_DISCONNECTED)
        give_up(client, error.message);
    else if (status || kiln_connect_again(client, &recovery->candidate, &error))
        fail_attempt(client, recovery->tried_at_ms, &error);
}

static void move_in(kiln_client *client, kiln_client *session)
{
    kiln_recovery *recovery = client->recovery;
    if (!kiln_journal_sweep(&recovery->journal, client)) {
        give_up(client, "there was no memory to restore the session");
    } else if (!kiln_request_watch_settings(session, NULL) &&
               !kiln_journal_restore(&recovery->journal, session, NULL)) {
        adopt(client, session);
        send_again(client);
    } else if (!session->interrupted) {
        recovery->give_up_at_ms = kiln_now_ms() + recovery->patience_ms;
        count_loss(client);
    }
    end_attempt(recovery);
}

/* The socket of a restartable daemon outlasts it, so a hello may wait there in vain. */
static void await_greeting(kiln_client *client, long wait_ms)
{
    kiln_recovery *recovery = client->recovery;
    kiln_client *session = recovery->candidate;
    kiln_error error;
    kiln_status status = KILN_OK;
    while (!status && !session->call.reply.header.type)
        status = kiln_client_pump(session, wait_ms, &error);
    if (status != KILN_ERR_BUSY) {
        if (kiln_client_ready(session, &error))
            fail_attempt(client, recovery->tried_at_ms, &error);
        else
            move_in(client, session);
    } else if (kiln_child_has_died(session->link.endpoint)) {
        kiln_error_format(&error, KILN_ERR_DISCONNECTED, "the private daemon has gone");
        kiln_child_explain(&client->child, &error);
        fail_attempt(client, recovery->tried_at_ms, &error);
    } else if (kiln_now_ms() >= recovery->tried_at_ms + session->greeting_timeout_ms) {
        kiln_error_format(&error, KILN_ERR_DISCONNECTED, "no daemon answered at %s", session->link.endpoint);
        fail_attempt(client, kiln_now_ms(), &error);
    }
}

void kiln_recovery_try(kiln_client *client, long timeout_ms)
{
    kiln_recovery *recovery = client->recovery;
    const long wait_ms = timeout_ms < 0 ? LONGEST_WAIT_MS : KILN_MIN(timeout_ms, LONGEST_WAIT_MS);
    const double early_ms = recovery->retry_at_ms - kiln_now_ms();
    if (early_ms > 0)
        usleep((useconds_t)(1e3 * fmin(early_ms, (double)wait_ms)));
    else if (!recovery->candidate)
        begin_attempt(client);
    if (recovery->candidate)
        await_greeting(client, wait_ms);
}
