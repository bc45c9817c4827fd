/* pick.h: what a view shows at one pixel. The device answers, so that masks and vertex shaders count: each
 * pick is one more view, of that pixel alone, in which ids number the few parts that could be there. */
#pragma once

#include "context.h"

/* After all of the frame's own views, so that its images are the last of the job. False if memory or time
 * runs out. */
bool kiln_picks_record(kiln_recorder *recorder);
/* Once the job is back: turns those views' images into its picks. */
void kiln_picks_resolve(kiln_job *job);
