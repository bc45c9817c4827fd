/* server.h: the daemon's main loop. */
#pragma once

#include "settings.h"

enum { KILN_EXIT_USAGE = 2, KILN_EXIT_NO_GL = 3 };

typedef struct {
    kiln_settings settings;
    const char *const *endpoints; /* ends in NULL; if there are none, the default one */
    bool is_private;              /* it has inherited a socket and a lifeline: see endpoint.h */
    bool is_shared;               /* it has inherited only a lifeline, and outlives it */
} kiln_server_options;

/* Serves until SIGINT or SIGTERM, until a private daemon's client has gone, or for `idle_s` after the last.
 * Fails only in starting, and has then complained. If the device hangs or is lost, it ends the process. */
kiln_status kiln_server_run(const kiln_server_options *options);
/* Says why the daemon cannot go on: to the client that started it, if one did, else on stderr. */
void kiln_server_complain(const kiln_server_options *options, const kiln_error *error);
