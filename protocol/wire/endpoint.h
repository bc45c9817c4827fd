/* endpoint.h: where a daemon listens when nobody says, and how a client hands one its socket. */
#pragma once

#include "fail.h"

#include <stdbool.h>

enum { KILN_ENDPOINT_BYTES = 256 };

/* A private daemon inherits a listening socket, and a second socket whose closing ends it. It writes the
 * kiln_error there if it cannot start. A shared one inherits only the second, and closes it once it has
 * started. */
enum { KILN_PRIVATE_LISTEN_FD = 3, KILN_PRIVATE_LIFELINE_FD = 4 };

/* "ipc://FOLDER/kilnd.sock". Fails if the folder is there but others could enter it, or have made it. */
kiln_status kiln_endpoint_default(char out[KILN_ENDPOINT_BYTES], int make_folder, kiln_error *err);
bool kiln_endpoint_is_tcp(const char *endpoint);
