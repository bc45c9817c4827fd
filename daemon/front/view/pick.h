/* pick.h: what a view shows at one pixel. The device answers, so that masks and vertex shaders count: each
 * pick is one more view, of that pixel alone, in which ids number the few parts that could be there. */
#pragma once

#include "context.h"

/* After all of the frame's own views, so that theirs keep their numbers. False if memory or time runs out. */
bool kiln_picks_record(kiln_front *front, const kiln_settings *daemon);
/* Once the job is back: turns those views' images into its picks. */
void kiln_picks_resolve(kiln_job *job);
