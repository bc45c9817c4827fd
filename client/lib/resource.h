/* resource.h: picking, checking and giving up handles. */
#pragma once

#include "client.h"

/* Sends a message that creates a resource, under a new handle. `shape` is kept for it, and may be NULL. */
kiln_status kiln_resource_create(kiln_client *client, kiln_message_type type, const void *body,
                                 const kiln_shape *shape, uint64_t *out, kiln_error *err);
kiln_status kiln_resource_find(kiln_client *client, uint64_t id, kiln_kind kind, kiln_shape **out,
                               kiln_error *err);
kiln_status kiln_resource_destroy(kiln_client *client, uint64_t id, kiln_kind kind, kiln_error *err);
/* Passes on a status, naming the resource in front of a failure that is its own. */
kiln_status kiln_resource_prefix_error(kiln_status status, kiln_kind kind, const char *label,
                                       kiln_error *err);
