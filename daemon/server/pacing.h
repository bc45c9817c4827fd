/* pacing.h: when a session's next frame may start, and when its client hears that the last is done. */
#pragma once

#include "state.h"

/* Whether the frame must wait: for its targets' deadlines, or for its session's earlier frames. */
bool kiln_pacing_holds(kiln_server *server, const kiln_request *frame);
/* A frame has been recorded: moves its targets' deadlines on. */
void kiln_pacing_start(kiln_server *server, kiln_request *frame);

/* Answers a request that is back from the device. A paced frame's result is kept until the next one is due,
 * unless it has images, so that a client which waits for it reads its input at the last moment. */
void kiln_pacing_answer(kiln_request *request);
/* Begins a round of the main loop: answers what was kept for now, and sets the server's `wake_ms` afresh. */
void kiln_pacing_release(kiln_server *server);
