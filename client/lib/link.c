#include "link.h"
#include "clock.h"
#include "codec.h"
#include "format.h"
#include "key_file.h"
#include "record/recorder.h"
#include "socket_poll.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { FLUSH_MS = 500, MAX_REPLY_PARTS = 1 + KILN_MAX_VIEWS * KILN_IMAGE_OUTPUTS };
enum { KEEPALIVE_S = 5, KEEPALIVE_PROBES = 3 };
enum { BREAKS = ZMQ_EVENT_DISCONNECTED | ZMQ_EVENT_CONNECT_RETRIED | ZMQ_EVENT_HANDSHAKE_FAILED_AUTH };

static void set_option(void *socket, int option, int value)
{
    zmq_setsockopt(socket, option, &value, sizeof value);
}

static bool open_sockets(kiln_link *link)
{
    const int events = BREAKS | ZMQ_EVENT_CONNECTED | ZMQ_EVENT_HANDSHAKE_SUCCEEDED;
    link->context = zmq_ctx_new();
    link->socket = zmq_socket(link->context, ZMQ_DEALER);
    link->monitor = zmq_socket(link->context, ZMQ_PAIR);
    /* Credit bounds what we send. The monitor's queue has no bound, or a full one would block libzmq. */
    set_option(link->socket, ZMQ_SNDHWM, 0);
    set_option(link->monitor, ZMQ_RCVHWM, 0);
    set_option(link->socket, ZMQ_RECONNECT_IVL, 3600 * 1000); /* a new daemon is no use to this session */
    return zmq_socket_monitor(link->socket, "inproc://monitor", events) == 0 &&
           zmq_connect(link->monitor, "inproc://monitor") == 0;
}

static const char *given_or(const char *given, const char *variable)
{
    const char *value = given ? given : getenv(variable);
    return value && *value ? value : NULL;
}

static kiln_status use_keys(kiln_link *link, const char *key, const char *daemon_key, kiln_error *err)
{
    kiln_curve_key secret, public, daemon;
    if (!key && !daemon_key)
        return KILN_OK;
    if (!key || !daemon_key)
        return kiln_fail(err, KILN_ERR_INVALID, "%s needs %s too", link->endpoint,
                         key ? "the daemon's .pub file, as KILN_DAEMON_KEY,"
                             : "this client's .key file, as KILN_KEY,");
    KILN_TRY(kiln_key_file_read(key, true, &secret, err));
    KILN_TRY(kiln_key_file_read(daemon_key, false, &daemon, err));
    if (zmq_curve_public(public.text, secret.text) != 0 ||
        zmq_setsockopt(link->socket, ZMQ_CURVE_SECRETKEY, secret.text, sizeof secret.text) != 0 ||
        zmq_setsockopt(link->socket, ZMQ_CURVE_PUBLICKEY, public.text, sizeof public.text) != 0 ||
        zmq_setsockopt(link->socket, ZMQ_CURVE_SERVERKEY, daemon.text, sizeof daemon.text) != 0)
        return kiln_fail(err, KILN_ERR_UNSUPPORTED, "libzmq cannot use the keys: %s", zmq_strerror(errno));
    link->key = strdup(key);
    link->daemon_key = strdup(daemon_key);
    return link->key && link->daemon_key ? KILN_OK : kiln_fail_memory(err);
}

/* A machine that vanishes closes nothing. The kernel answers these probes even for a daemon that is stopped.
 */
static void probe_the_machine(kiln_link *link)
{
    set_option(link->socket, ZMQ_TCP_KEEPALIVE, 1);
    set_option(link->socket, ZMQ_TCP_KEEPALIVE_IDLE, KEEPALIVE_S);
    set_option(link->socket, ZMQ_TCP_KEEPALIVE_INTVL, KEEPALIVE_S);
    set_option(link->socket, ZMQ_TCP_KEEPALIVE_CNT, KEEPALIVE_PROBES);
}

static bool receive_part(void *socket, zmq_msg_t *part)
{
    zmq_msg_init(part);
    while (zmq_msg_recv(part, socket, ZMQ_DONTWAIT) < 0)
        if (errno != EINTR)
            return false;
    return true;
}

/* Empties the monitor. */
static void note_events(kiln_link *link)
{
    zmq_msg_t part;
    for (bool first = true; receive_part(link->monitor, &part); zmq_msg_close(&part)) {
        uint16_t event = 0;
        if (first)
            memcpy(&event, zmq_msg_data(&part), sizeof event);
        link->history |= event;
        first = !zmq_msg_more(&part);
    }
}

kiln_status kiln_link_open(kiln_link *link, const char *endpoint, const char *key, const char *daemon_key,
                           kiln_error *err)
{
    *link = (kiln_link){ 0 };
    snprintf(link->endpoint, sizeof link->endpoint, "%s", endpoint);
    if (!open_sockets(link))
        return kiln_fail(err, KILN_ERR_MEMORY, "cannot open a socket: %s", zmq_strerror(errno));
    if (kiln_endpoint_is_tcp(endpoint)) {
        probe_the_machine(link);
        set_option(link->socket, ZMQ_IPV6, strchr(endpoint, '[') != NULL);
        KILN_TRY(use_keys(link, given_or(key, "KILN_KEY"), given_or(daemon_key, "KILN_DAEMON_KEY"), err));
    } else {
        kiln_shared_memory_listen(&link->shared);
    }
    if (zmq_connect(link->socket, endpoint) != 0)
        return kiln_fail(err, KILN_ERR_INVALID,
                         "cannot use the endpoint \"%s\" (%s); use one like ipc:///path/to/kilnd.sock",
                         endpoint, zmq_strerror(errno));
    note_events(link); /* until it has been empty once, its descriptor would not wake us */
    return KILN_OK;
}

void kiln_link_close(kiln_link *link, bool flush)
{
    if (link->socket) {
        zmq_socket_monitor(link->socket, NULL, 0);
        set_option(link->socket, ZMQ_LINGER, flush ? FLUSH_MS : 0);
        zmq_close(link->socket);
    }
    if (link->monitor)
        zmq_close(link->monitor);
    while (link->context && zmq_ctx_term(link->context) != 0 && errno == EINTR)
        continue;
    kiln_shared_memory_finish(&link->shared);
    free(link->key);
    free(link->daemon_key);
    *link = (kiln_link){ 0 };
}

/* Of a daemon that was reached, and hung up before it said anything. */
static const char *likely_refusal(const kiln_link *link)
{
    return !kiln_endpoint_is_tcp(link->endpoint) ? "it is another user's, or was just ending"
           : link->key ? "check that KILN_DAEMON_KEY is its public key, and that it uses keys"
                       : "it may need keys: set KILN_KEY and KILN_DAEMON_KEY";
}

static kiln_status explain_break(kiln_link *link, kiln_error *err)
{
    const char *endpoint = link->endpoint;
    note_events(link);
    if (link->history & ZMQ_EVENT_HANDSHAKE_FAILED_AUTH)
        kiln_error_format(
            err, KILN_ERR_DISCONNECTED,
            "the daemon at %s does not admit %s; add its .pub file to the daemon's remote.clients", endpoint,
            link->key ? link->key : "this client");
    else if (link->history & ZMQ_EVENT_HANDSHAKE_SUCCEEDED)
        kiln_error_format(err, KILN_ERR_DISCONNECTED, "the daemon at %s has gone", endpoint);
    else if (link->history & ZMQ_EVENT_CONNECTED)
        kiln_error_format(err, KILN_ERR_DISCONNECTED, "the daemon at %s hung up; %s", endpoint,
                          likely_refusal(link));
    else if (!kiln_endpoint_is_tcp(endpoint) && access(endpoint + strlen("ipc://"), W_OK) != 0 &&
             errno == EACCES)
        kiln_error_format(err, KILN_ERR_DISCONNECTED, "%s is another user's", endpoint);
    else
        kiln_error_format(err, KILN_ERR_DISCONNECTED, "no daemon is listening at %s", endpoint);
    return KILN_ERR_DISCONNECTED;
}

static bool copy_part(zmq_msg_t *part, kiln_blob bytes)
{
    if (zmq_msg_init_size(part, bytes.size) != 0)
        return false;
    if (bytes.size)
        memcpy(zmq_msg_data(part), bytes.data, bytes.size);
    return true;
}

kiln_status kiln_link_send(kiln_link *link, const kiln_header *header, kiln_blob body, zmq_free_fn *release,
                           void *owner, const kiln_blobs *blobs, kiln_error *err)
{
    kiln_recorder_request(link->recorder, header, body, blobs);

    struct {
        kiln_header header;
        kiln_shared_part parts[1 + KILN_MAX_BLOBS];
    } head = { .header = *header };
    kiln_blob contents[2 + KILN_MAX_BLOBS] = { { &head, sizeof *header } };
    const size_t count = 2 + (blobs ? blobs->count : 0);
    for (size_t i = 1; i < count; i++) {
        const kiln_blob bytes = i == 1 ? body : blobs->items[i - 2];
        head.parts[i - 1] = kiln_shared_memory_put(&link->shared, header->request, bytes);
        if (head.parts[i - 1].size)
            contents[0].size = sizeof *header + i * sizeof *head.parts;
        else
            contents[i] = bytes;
    }

    /* Every part is made before the first is sent: half a message cannot be taken back. */
    zmq_msg_t parts[2 + KILN_MAX_BLOBS];
    const bool lends_body = owner && contents[1].size;
    size_t made = 0, sent = 0;
    while (made < count && (made == 1 && lends_body ? zmq_msg_init_data(&parts[1], (void *)body.data,
                                                                        body.size, release, owner) == 0
                                                    : copy_part(&parts[made], contents[made])))
        made++;
    if (owner && (!lends_body || made < 2))
        release(NULL, owner);

    while (made == count && sent < count) {
        if (zmq_msg_send(&parts[sent], link->socket, ZMQ_DONTWAIT | (sent + 1 < count ? ZMQ_SNDMORE : 0)) >=
            0)
            sent++;
        else if (errno != EINTR)
            break;
    }
    for (size_t i = sent; i < made; i++)
        zmq_msg_close(&parts[i]);
    if (made < count)
        return kiln_fail_memory(err);
    return sent == count ? KILN_OK : explain_break(link, err);
}

/* KILN_ERR_BUSY if no message is waiting. */
static kiln_status take_message(kiln_link *link, kiln_reply *out, kiln_error *err)
{
    zmq_msg_t head, parts[MAX_REPLY_PARTS];
    if (!receive_part(link->socket, &head))
        return KILN_ERR_BUSY;
    const kiln_blob header = { zmq_msg_data(&head), zmq_msg_size(&head) };
    kiln_status status = kiln_header_read(header, &out->header, err);
    size_t count = 0;
    for (bool more = zmq_msg_more(&head); more && count < MAX_REPLY_PARTS; count++)
        more = receive_part(link->socket, &parts[count]) && zmq_msg_more(&parts[count]);
    for (size_t i = 0; !status && i < count; i++) {
        const kiln_shared_part where = kiln_shared_part_read(header, i);
        out->lacks_image |= where.size && !kiln_shared_memory_get(&link->shared, where, &parts[i]);
    }
    if (out->header.type < KILN_MSG_PING)
        kiln_shared_memory_note_reply(&link->shared, out->header.request);
    zmq_msg_close(&head);

    out->parts = status ? NULL : calloc(count + 1, sizeof *out->parts);
    for (size_t i = 0; i < count; i++) {
        if (out->parts) {
            zmq_msg_init(&out->parts[i]);
            zmq_msg_move(&out->parts[out->part_count++], &parts[i]);
        }
        zmq_msg_close(&parts[i]);
    }
    return status || out->parts ? status : kiln_fail_memory(err);
}

static kiln_status receive(kiln_link *link, long timeout_ms, kiln_reply *out, kiln_error *err)
{
    *out = (kiln_reply){ 0 };
    const double deadline_ms = kiln_now_ms() + (double)timeout_ms;
    struct pollfd items[] = { kiln_socket_pollfd(link->socket), kiln_socket_pollfd(link->monitor) };
    for (;;) {
        /* What the daemon sent before it went is read first: it may say why. */
        const kiln_status status = take_message(link, out, err);
        if (status != KILN_ERR_BUSY)
            return status;
        if (link->history & BREAKS)
            return explain_break(link, err);
        const double left_ms = fmin(fmax(deadline_ms - kiln_now_ms(), 0), INT_MAX);
        const int ready = poll(items, 2, timeout_ms < 0 ? -1 : (int)left_ms);
        if (ready == 0)
            return KILN_ERR_BUSY;
        if (ready < 0 && errno != EINTR)
            return kiln_fail(err, KILN_ERR_DISCONNECTED, "cannot wait for the daemon: %s", strerror(errno));
        if (items[1].revents)
            note_events(link);
    }
}

kiln_status kiln_link_receive(kiln_link *link, long timeout_ms, kiln_reply *out, kiln_error *err)
{
    kiln_recorder_pause(link->recorder);
    const kiln_status status = receive(link, timeout_ms, out, err);
    kiln_recorder_resume(link->recorder, status ? NULL : out);
    return status;
}

bool kiln_link_invent_refusal(kiln_link *link, uint32_t request, const kiln_error *error, kiln_reply *out)
{
    json_t *json = kiln_json_from_error(error);
    char *text = json_dumps(json, JSON_COMPACT);
    *out = (kiln_reply){ .header = { KILN_MAGIC, KILN_PROTOCOL_VERSION, KILN_MSG_ERROR, request, 0 },
                         .parts = calloc(1, sizeof *out->parts) };
    out->part_count = text && out->parts && copy_part(out->parts, (kiln_blob){ text, strlen(text) });
    free(text);
    json_decref(json);
    if (!out->part_count) {
        kiln_reply_finish(out);
        return false;
    }
    kiln_recorder_pause(link->recorder);
    kiln_recorder_resume(link->recorder, out);
    return true;
}

kiln_blob kiln_reply_part(const kiln_reply *reply, size_t index)
{
    if (index >= reply->part_count)
        return (kiln_blob){ 0 };
    return (kiln_blob){ zmq_msg_data(&reply->parts[index]), zmq_msg_size(&reply->parts[index]) };
}

void kiln_reply_finish(kiln_reply *reply)
{
    for (size_t i = 0; i < reply->part_count; i++)
        zmq_msg_close(&reply->parts[i]);
    free(reply->parts);
    *reply = (kiln_reply){ 0 };
}
