/* scheduler.h: moving requests along: into their sessions, through the front end in turns, and back out. */
#pragma once

#include "state.h"

/* Takes the messages that have arrived. */
void kiln_scheduler_receive(kiln_server *server);
/* Serves what needs no frame and, if one is free, fills it from the session whose turn it is. Returns
 * whether it served anything, after which there may be more to do. */
bool kiln_scheduler_serve(kiln_server *server);
/* Answers the requests that the back end has finished. Returns whether there were any. */
bool kiln_scheduler_collect(kiln_server *server);
/* Sends what answers it can, and frees the sessions that are over. Returns whether some must wait for room.
 */
bool kiln_scheduler_flush(kiln_server *server);
/* Finds the clients that have gone. */
void kiln_scheduler_ping(kiln_server *server);
