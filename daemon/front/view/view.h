/* view.h: the passes of one view. */
#pragma once

#include "front.h"
#include "resource/image.h"

/* Adds a view of the front end's scene to the frame that its batcher has begun. False if memory or time runs
 * out. */
bool kiln_view_record(kiln_front *front, const kiln_view *view, target_resource *target,
                      const kiln_settings *daemon);
