/* recorder.h: a stand-in for libkiln's client. It checks each request as the daemon would, and prints it as
 * a line of JSON in the protocol's own words, followed by the bytes of its arrays. */
#pragma once

#include "schema.h"

#include <jansson.h>
#include <kiln/kiln.h>

struct kiln_client {
    kiln_handles handles;
    uint64_t created;
    uint64_t failing; /* the creation that is to fail, counted from 1 */
    bool is_quiet;
};

/* Takes the reference. `blobs` may be NULL. */
void record(const kiln_client *client, const char *call, json_t *fields, const kiln_blobs *blobs);
