/* timers.h: the device's time for a frame's shadows, scene and post-processing, in views that set
 * `debug.timers`.
 *
 * A GPU writes a timestamp wherever one of these sections ends, and nothing waits for it. A software driver's
 * timestamps would miss what it does on the calling thread, and it draws tile by tile, not in the order of
 * the commands. So it is made to finish each section, which is timed by the clock. */
#pragma once

#include "gl.h"

/* Those of one frame in flight. */
typedef KILN_ARRAY(struct kiln_timestamp) kiln_timers;

/* Before each pass of the current view. */
void kiln_timers_begin_pass(kiln_timers *timers, kiln_gl *gl, const kiln_pass *pass);
/* After the frame's last pass. */
void kiln_timers_end(kiln_timers *timers, kiln_gl *gl);
/* Once the frame's fence has signalled: puts the times in the job, and empties the timers. */
void kiln_timers_read(kiln_timers *timers, kiln_job *job);
