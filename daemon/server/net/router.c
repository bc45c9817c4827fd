#include "router.h"
#include "shared_memory.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { LINGER_MS = 100, MOST_LENT = 512 /* of one reply's images */ };

static bool set_option(void *socket, int option, int value)
{
    return zmq_setsockopt(socket, option, &value, sizeof value) == 0;
}

static kiln_status bind_tcp(kiln_router *router, kiln_listener *listener, kiln_error *err)
{
    size_t size = sizeof listener->endpoint;
    if ((router->auth.socket || kiln_auth_attach(&router->auth, router->context, router->socket)) &&
        set_option(router->socket, ZMQ_USE_FD, -1) &&
        set_option(router->socket, ZMQ_IPV6, strchr(listener->endpoint, '[') != NULL) &&
        zmq_bind(router->socket, listener->endpoint) == 0 &&
        zmq_getsockopt(router->socket, ZMQ_LAST_ENDPOINT, listener->endpoint, &size) == 0)
        return KILN_OK;
    const int fault = errno;
    return kiln_fail(err, fault == EADDRINUSE ? KILN_ERR_BUSY : KILN_ERR_INVALID, "cannot listen on %s: %s",
                     listener->endpoint,
                     fault == EINVAL || fault == ENODEV
                         ? "use an address of this machine and a port, as in tcp://127.0.0.1:5140"
                         : zmq_strerror(fault));
}

kiln_status kiln_router_open(kiln_router *router, const kiln_settings *settings, kiln_listener *listeners,
                             size_t count, kiln_error *err)
{
    const int64_t largest_part = (int64_t)settings->limits.message_mib * KILN_MIB;
    const uid_t owner = geteuid();
    router->settings = settings;
    router->context = zmq_ctx_new();
    router->socket = zmq_socket(router->context, ZMQ_ROUTER);
    router->monitor = zmq_socket(router->context, ZMQ_PAIR);
    /* Without ROUTER_MANDATORY, what cannot be delivered would vanish without a word. */
    bool ready = set_option(router->socket, ZMQ_ROUTER_MANDATORY, 1) &&
                 set_option(router->socket, ZMQ_LINGER, LINGER_MS) &&
                 set_option(router->monitor, ZMQ_RCVHWM, 0) &&
                 zmq_setsockopt(router->socket, ZMQ_MAXMSGSIZE, &largest_part, sizeof largest_part) == 0 &&
                 zmq_setsockopt(router->socket, ZMQ_IPC_FILTER_UID, &owner, sizeof owner) == 0 &&
                 zmq_socket_monitor(router->socket, "inproc://monitor", ZMQ_EVENT_DISCONNECTED) == 0 &&
                 zmq_connect(router->monitor, "inproc://monitor") == 0;
    for (size_t i = 0; ready && i < count; i++) {
        if (listeners[i].is_tcp)
            continue;
        ready = set_option(router->socket, ZMQ_USE_FD, listeners[i].fd) &&
                zmq_bind(router->socket, listeners[i].endpoint) == 0;
        listeners[i].fd = -1;
    }
    if (!ready)
        return kiln_fail(err, KILN_ERR_MEMORY, "cannot open the socket: %s", zmq_strerror(errno));
    /* Last, since each endpoint keeps the options that it was bound with. */
    for (size_t i = 0; i < count; i++)
        if (listeners[i].is_tcp)
            KILN_TRY(bind_tcp(router, &listeners[i], err));
    return KILN_OK;
}

void kiln_router_close(kiln_router *router)
{
    if (router->socket) {
        zmq_socket_monitor(router->socket, NULL, 0);
        zmq_close(router->socket);
    }
    if (router->monitor)
        zmq_close(router->monitor);
    kiln_auth_finish(&router->auth);
    if (router->context)
        zmq_ctx_term(router->context);
    kiln_backlog_finish(&router->backlog);
}

static kiln_blob blob_of(kiln_message *message, size_t part)
{
    if (part >= message->part_count)
        return (kiln_blob){ 0 };
    return (kiln_blob){ zmq_msg_data(&message->parts[part]), zmq_msg_size(&message->parts[part]) };
}

/* Returns how many parts there were, which may be more than were kept. */
static size_t receive_parts(kiln_router *router, kiln_message *out)
{
    size_t count = 0;
    for (bool more = true; more; count++) {
        zmq_msg_t extra, *part = count < KILN_LENGTH(out->parts) ? &out->parts[out->part_count++] : &extra;
        zmq_msg_init(part);
        more = zmq_msg_recv(part, router->socket, ZMQ_DONTWAIT) >= 0 && zmq_msg_more(part);
        out->bytes += count ? zmq_msg_size(part) : 0;
        if (part == &extra)
            zmq_msg_close(part);
    }
    return count;
}

static void note_origin(kiln_peer *peer, const zmq_msg_t *part)
{
    const char *name = zmq_msg_gets(part, "User-Id"), *address = zmq_msg_gets(part, "Peer-Address");
    peer->remote = name || !address;
    snprintf(peer->origin, sizeof peer->origin, "%s", name ? name : address ? address : "");
}

bool kiln_router_receive(kiln_router *router, kiln_peer *peer, kiln_message *out, kiln_error *fault)
{
    const int size = zmq_recv(router->socket, peer->bytes, sizeof peer->bytes, ZMQ_DONTWAIT);
    if (size < 0)
        return false;
    peer->size = (uint8_t)size;
    peer->shared = NULL;
    out->part_count = out->bytes = out->blobs.count = 0;
    const size_t parts = receive_parts(router, out);
    note_origin(peer, &out->parts[0]);
    out->body = blob_of(out, 1);
    for (size_t i = 2; i < out->part_count; i++)
        out->blobs.items[out->blobs.count++] = blob_of(out, i);

    if (kiln_header_read(blob_of(out, 0), &out->header, fault))
        return true;
    if (parts > out->part_count)
        kiln_error_format(fault, KILN_ERR_LIMIT, "the message has %zu blobs; the limit is %d", parts - 2,
                          KILN_MAX_BLOBS);
    else
        kiln_limit_message(&router->settings->limits, out->bytes, fault);
    return true;
}

void kiln_message_finish(kiln_message *message)
{
    while (message->part_count)
        zmq_msg_close(&message->parts[--message->part_count]);
}

bool kiln_router_lost_someone(kiln_router *router)
{
    bool lost = false;
    while (zmq_recv(router->monitor, NULL, 0, ZMQ_DONTWAIT) >= 0)
        lost = true;
    return lost;
}

static void pixels_have_left(void *bytes, void *pixels)
{
    (void)bytes;
    kiln_pixels_release(pixels);
}

/* Takes the pixels. */
static void send_pixels(kiln_router *router, const kiln_peer *peer, kiln_pixels *pixels, int flags)
{
    zmq_msg_t part;
    kiln_backlog_add(&router->backlog, (kiln_blob){ peer->bytes, peer->size }, pixels);
    /* Our own hold shows ThreadSanitizer, which cannot see into libzmq, when we are done with it. */
    kiln_pixels_share(pixels);
    if (zmq_msg_init_data(&part, pixels->bytes, pixels->size, pixels_have_left, pixels) != 0) {
        kiln_pixels_release(pixels);
        zmq_msg_init(&part); /* the client will see that the image is missing */
    }
    if (zmq_msg_send(&part, router->socket, flags) < 0)
        zmq_msg_close(&part);
    kiln_pixels_release(pixels);
}

kiln_delivery kiln_router_send(kiln_router *router, const kiln_peer *peer, kiln_message_type type,
                               uint32_t request, kiln_blob body, kiln_pixels_array *pixels)
{
    /* Only the first part can be refused. */
    if (zmq_send(router->socket, peer->bytes, peer->size, ZMQ_SNDMORE | ZMQ_DONTWAIT) < 0)
        return errno == EAGAIN ? KILN_PEER_FULL : KILN_PEER_GONE;
    struct {
        kiln_header header;
        kiln_shared_part body, blobs[MOST_LENT];
    } head;
    head.header = (kiln_header){ KILN_MAGIC, KILN_PROTOCOL_VERSION, type, request, 0 };
    head.body = (kiln_shared_part){ 0 };
    const size_t count = pixels ? pixels->count : 0, offered = peer->shared ? KILN_MIN(count, MOST_LENT) : 0;
    for (size_t i = 0; i < offered; i++)
        head.blobs[i] = kiln_shared_memory_lend(peer->shared, pixels->items[i]);
    zmq_send(router->socket, &head, sizeof head.header + (offered ? 1 + offered : 0) * sizeof head.body,
             ZMQ_SNDMORE | ZMQ_DONTWAIT);
    zmq_send(router->socket, body.data ? body.data : "", body.size, ZMQ_DONTWAIT | (count ? ZMQ_SNDMORE : 0));
    for (size_t i = 0; i < count; i++) {
        const int flags = ZMQ_DONTWAIT | (i + 1 < count ? ZMQ_SNDMORE : 0);
        if (i < offered && head.blobs[i].size) {
            kiln_pixels_release(pixels->items[i]);
            zmq_send(router->socket, "", 0, flags);
        } else {
            send_pixels(router, peer, pixels->items[i], flags);
        }
    }
    if (pixels)
        pixels->count = 0;
    return KILN_SENT;
}
