/* recorder.h: what a link tells the recording of its client. All but the first accept NULL. */
#pragma once

#include "link.h"

#include <kiln/kiln.h>

/* Begins to record if the desc or the environment asks for it, which waits for the daemon. */
kiln_status kiln_recorder_start(kiln_client *client, const kiln_connect_desc *desc, kiln_error *err);

void kiln_recorder_request(kiln_recorder *recorder, const kiln_header *header, kiln_blob body,
                           const kiln_blobs *blobs);
/* The time between these two is not the client's own. `reply` is what came of the wait, or NULL. */
void kiln_recorder_pause(kiln_recorder *recorder);
void kiln_recorder_resume(kiln_recorder *recorder, const kiln_reply *reply);
