/* precompile.h: has the daemon compile a level's programs while it loads, so that no frame waits for one. */
#pragma once

/* Call it between frames. It does nothing unless there is a map, and something new has been registered. */
void precompile(void);
