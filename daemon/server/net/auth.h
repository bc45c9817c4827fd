/* auth.h: who may connect over TCP. libzmq asks it about each such connection, by ZeroMQ's RFC 27, and then
 * marks that connection's messages with the name that it gave. Without this, CURVE would admit anyone. */
#pragma once

#include "key_file.h"
#include "settings.h"

typedef struct {
    const kiln_remote_settings *settings; /* NULL if nothing listens on TCP */
    kiln_curve_key secret;
    void *socket;
    uint64_t admitted;
} kiln_auth;

/* Checks the settings and their files. `endpoint` is for the error to name. */
kiln_status kiln_auth_init(kiln_auth *auth, const kiln_remote_settings *settings, const char *endpoint,
                           kiln_error *err);
/* Has it guard whatever the router binds from now on. False, with errno, if it cannot. */
bool kiln_auth_attach(kiln_auth *auth, void *context, void *router);
/* Answers the questions that are waiting. */
void kiln_auth_serve(kiln_auth *auth);
void kiln_auth_finish(kiln_auth *auth);
