#include "link.h"
#include "clock.h"
#include "format.h"
#include "record/recorder.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FLUSH_MS = 500, MAX_REPLY_PARTS = 1 + KILN_MAX_VIEWS * KILN_IMAGE_OUTPUTS };

static void set_option(void *socket, int option, int value)
{
    zmq_setsockopt(socket, option, &value, sizeof value);
}

static bool open_sockets(kiln_link *link)
{
    const int events = ZMQ_EVENT_CONNECTED | ZMQ_EVENT_CONNECT_RETRIED | ZMQ_EVENT_DISCONNECTED;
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

kiln_status kiln_link_open(kiln_link *link, const char *endpoint, kiln_error *err)
{
    *link = (kiln_link){ 0 };
    snprintf(link->endpoint, sizeof link->endpoint, "%s", endpoint);
    if (!open_sockets(link))
        return kiln_fail(err, KILN_ERR_MEMORY, "cannot open a socket: %s", zmq_strerror(errno));
    if (zmq_connect(link->socket, endpoint) != 0)
        return kiln_fail(err, KILN_ERR_INVALID,
                         "cannot use the endpoint \"%s\" (%s); use one like ipc:///path/to/kilnd.sock",
                         endpoint, zmq_strerror(errno));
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
    *link = (kiln_link){ 0 };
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

    /* Every part is made before the first is sent: half a message cannot be taken back. */
    zmq_msg_t parts[2 + KILN_MAX_BLOBS];
    size_t count = 2 + (blobs ? blobs->count : 0), made = 0, sent = 0;
    made += copy_part(&parts[0], (kiln_blob){ header, sizeof *header });
    made += owner ? zmq_msg_init_data(&parts[1], (void *)body.data, body.size, release, owner) == 0
                  : copy_part(&parts[1], body);
    if (owner && made < 2)
        release(NULL, owner);
    while (made >= 2 && made < count && copy_part(&parts[made], blobs->items[made - 2]))
        made++;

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
    return sent == count ? KILN_OK
                         : kiln_fail(err, KILN_ERR_DISCONNECTED, "the daemon at %s has gone", link->endpoint);
}

static bool receive_part(void *socket, zmq_msg_t *part)
{
    zmq_msg_init(part);
    while (zmq_msg_recv(part, socket, ZMQ_DONTWAIT) < 0)
        if (errno != EINTR)
            return false;
    return true;
}

/* KILN_ERR_BUSY if no message is waiting. */
static kiln_status take_message(kiln_link *link, kiln_reply *out, kiln_error *err)
{
    zmq_msg_t head, parts[MAX_REPLY_PARTS];
    if (!receive_part(link->socket, &head))
        return KILN_ERR_BUSY;
    kiln_status status =
        kiln_header_read((kiln_blob){ zmq_msg_data(&head), zmq_msg_size(&head) }, &out->header, err);
    size_t count = 0;
    for (bool more = zmq_msg_more(&head); more && count < MAX_REPLY_PARTS; count++)
        more = receive_part(link->socket, &parts[count]) && zmq_msg_more(&parts[count]);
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

static bool has_broken(kiln_link *link)
{
    bool broken = false;
    zmq_msg_t part;
    for (bool first = true; receive_part(link->monitor, &part); zmq_msg_close(&part)) {
        uint16_t event = 0;
        if (first)
            memcpy(&event, zmq_msg_data(&part), sizeof event);
        link->reached |= event == ZMQ_EVENT_CONNECTED;
        broken |= event == ZMQ_EVENT_DISCONNECTED || event == ZMQ_EVENT_CONNECT_RETRIED;
        first = !zmq_msg_more(&part);
    }
    return broken;
}

static kiln_status receive(kiln_link *link, long timeout_ms, kiln_reply *out, kiln_error *err)
{
    *out = (kiln_reply){ 0 };
    const double deadline_ms = kiln_now_ms() + (double)timeout_ms;
    for (;;) {
        zmq_pollitem_t items[] = { { link->socket, 0, ZMQ_POLLIN, 0 }, { link->monitor, 0, ZMQ_POLLIN, 0 } };
        long left_ms = timeout_ms < 0 ? -1 : (long)KILN_MAX(0, deadline_ms - kiln_now_ms());
        int ready = zmq_poll(items, 2, left_ms);
        if (ready == 0)
            return KILN_ERR_BUSY;
        if (ready < 0 && errno != EINTR)
            return kiln_fail(err, KILN_ERR_DISCONNECTED, "cannot wait for the daemon: %s",
                             zmq_strerror(errno));
        /* What the daemon sent before it went is read first: it may say why. */
        kiln_status status = take_message(link, out, err);
        if (status != KILN_ERR_BUSY)
            return status;
        if (items[1].revents && has_broken(link))
            return kiln_fail(err, KILN_ERR_DISCONNECTED,
                             link->reached ? "the daemon at %s has gone" : "no daemon is listening at %s",
                             link->endpoint);
    }
}

kiln_status kiln_link_receive(kiln_link *link, long timeout_ms, kiln_reply *out, kiln_error *err)
{
    kiln_recorder_pause(link->recorder);
    const kiln_status status = receive(link, timeout_ms, out, err);
    kiln_recorder_resume(link->recorder, status ? NULL : out);
    return status;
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
