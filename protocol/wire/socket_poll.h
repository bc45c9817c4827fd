/* socket_poll.h: zmq_poll with a third of its system calls, which are much of a short round trip. Only code
 * that links libzmq includes it. */
#pragma once

#include <poll.h>
#include <stdbool.h>
#include <zmq.h>

/* A ZeroMQ socket's descriptor becomes readable when its state may have changed. It says nothing of messages
 * that were already there, so read the socket until it is empty, or ask kiln_socket_has_input, before
 * sleeping. NULL gives one that poll ignores. */
static inline struct pollfd kiln_socket_pollfd(void *socket)
{
    struct pollfd item = { .fd = -1, .events = POLLIN };
    size_t size = sizeof item.fd;
    if (socket)
        zmq_getsockopt(socket, ZMQ_FD, &item.fd, &size);
    return item;
}

/* Accepts NULL. */
static inline bool kiln_socket_has_input(void *socket)
{
    int events = 0;
    size_t size = sizeof events;
    return socket && zmq_getsockopt(socket, ZMQ_EVENTS, &events, &size) == 0 && events & ZMQ_POLLIN;
}
