/* recovery.h: KILN_CONNECT_RECOVER, by which a client outlives its daemon.
 *
 * Each request is saved until it and all before it are answered, and then goes into the journal. It holds its
 * credit until then. When the daemon is lost, a new session is given the journal and then the saved requests,
 * under their old numbers. So whoever waits for a reply, and a recording, notice nothing. */
#pragma once

#include "client.h"

/* Also gives the client its identity. */
kiln_status kiln_recovery_create(kiln_client *client, const kiln_connect_desc *desc, kiln_error *err);
/* Accepts a client that has none. */
void kiln_recovery_destroy(kiln_client *client);

/* The rest are only for a client that has one. */

/* Saves the request that was opened last. It has JSON or records. */
void kiln_recovery_save(kiln_client *client, kiln_message_type type, json_t *json, kiln_blob records,
                        const kiln_blobs *blobs);
/* In place of retiring the request that the reply answers. */
void kiln_recovery_note_reply(kiln_client *client, kiln_pending *pending, const kiln_reply *reply);
void kiln_recovery_note_event(kiln_client *client, const kiln_event *event, json_t *json);

/* Leaves the client lost or, if it has lost too many daemons, broken. */
void kiln_recovery_note_loss(kiln_client *client, const kiln_error *cause);
/* For a lost client: carries on the search for a new session, and waits at most timeout_ms for a daemon to
 * answer. The client is then sound, still lost, or broken. */
void kiln_recovery_try(kiln_client *client, long timeout_ms);
