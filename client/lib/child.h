/* child.h: a private daemon, which ends with the process that started it.
 *
 * We bind its socket ourselves, under an abstract name, and hand it over. So we can connect without waiting
 * for it, and neither a crash nor a read-only disk matters: there is no file. */
#pragma once

#include "endpoint.h"

#include <stdbool.h>
#include <sys/types.h>

typedef struct {
    pid_t pid; /* 0 if there is none */
    int lifeline;
} kiln_child;

/* args may be NULL. */
kiln_status kiln_child_start(kiln_child *child, const char *const *args, char endpoint[KILN_ENDPOINT_BYTES],
                             kiln_error *err);
/* Starts a daemon on the default endpoint that is no child of ours, and waits until it is ready or has gone.
 * KILN_ERR_BUSY if another holds that endpoint. */
kiln_status kiln_child_start_shared(const char *const *args, uint32_t timeout_ms, kiln_error *err);
/* Once the connection has broken: replaces err with the daemon's own reason, if it left one. */
void kiln_child_explain(const kiln_child *child, kiln_error *err);
/* Gives it a moment to finish what it is drawing, unless `at_once` is set. */
void kiln_child_stop(kiln_child *child, bool at_once);
