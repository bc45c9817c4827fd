/* child.h: a private daemon, which ends with the process that started it.
 *
 * We bind its socket ourselves, under an abstract name, and hand it over. So we can connect without waiting
 * for it, and neither a crash nor a read-only disk matters: there is no file.
 *
 * The daemon of a client that recovers is restartable. We keep its socket open, so its endpoint outlasts it,
 * and any client of this process that connects there starts it again. Threads: any. */
#pragma once

#include "endpoint.h"

#include <stdbool.h>
#include <sys/queue.h>
#include <sys/types.h>

typedef struct kiln_child {
    char endpoint[KILN_ENDPOINT_BYTES]; /* empty if there is none */
    pid_t pid;                          /* 0 if it could not be started again */
    int lifeline;

    pid_t parent; /* 0 unless it is restartable, which the rest are for */
    int listener;
    const char *const *args;
    LIST_ENTRY(kiln_child) others;
} kiln_child;

/* args may be NULL. A restartable child borrows them, and must not be moved. */
kiln_status kiln_child_start(kiln_child *child, const char *const *args, bool restartable, kiln_error *err);
/* These two do nothing, or give false, unless the endpoint is that of a restartable child. */
kiln_status kiln_child_revive(const char *endpoint, kiln_error *err);
bool kiln_child_has_died(const char *endpoint);
/* KILN_ERR_DISCONNECTED if the endpoint is abstract, as a private daemon's is, and no process of this user
 * holds it. Any other failure means that we cannot tell. */
kiln_status kiln_child_probe(const char *endpoint, kiln_error *err);
/* Starts a daemon on the default endpoint that is no child of ours, and waits until it is ready or has gone.
 * KILN_ERR_BUSY if another holds that endpoint. */
kiln_status kiln_child_start_shared(const char *const *args, uint32_t timeout_ms, kiln_error *err);
/* Once the connection has broken: replaces err with the daemon's own reason, if it left one. */
void kiln_child_explain(const kiln_child *child, kiln_error *err);
/* Gives it a moment to finish what it is drawing, unless `at_once` is set. */
void kiln_child_stop(kiln_child *child, bool at_once);
