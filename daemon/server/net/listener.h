/* listener.h: the sockets that clients connect to.
 *
 * We bind local ones ourselves and hand them to libzmq, which would delete whatever is at the path, even a
 * live daemon's socket. A lock file beside each tells a live daemon from a stale socket. */
#pragma once

#include "endpoint.h"

#include <stdbool.h>

typedef struct {
    char endpoint[KILN_ENDPOINT_BYTES];
    int fd;      /* listening; -1 once libzmq has it */
    int lock_fd; /* -1 if there is no file to guard */
    bool owns_path;
    bool is_tcp; /* libzmq binds that itself */
} kiln_listener;

kiln_status kiln_listener_open(kiln_listener *listener, const char *endpoint, kiln_error *err);
/* The socket that a private daemon inherits. */
kiln_status kiln_listener_inherit(kiln_listener *listener, kiln_error *err);
/* Removes its files. */
void kiln_listener_close(kiln_listener *listener);
