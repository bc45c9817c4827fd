/* server.h: the daemon's main loop. */
#pragma once

#include "settings.h"

typedef struct {
    kiln_settings settings;
    const char *const *endpoints; /* ends in NULL; if there are none, the default one */
    bool is_private;              /* it has inherited a socket and a lifeline: see endpoint.h */
} kiln_server_options;

/* Serves until SIGINT or SIGTERM, or until a private daemon's client has gone. Fails only in starting, and
 * has then complained. */
kiln_status kiln_server_run(const kiln_server_options *options);
/* Says why the daemon cannot start: to its client if it is private, else on stderr. */
void kiln_server_complain(const kiln_server_options *options, const kiln_error *error);
