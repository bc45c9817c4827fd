/* view.h: the passes of one view. */
#pragma once

#include "context.h"

/* Adds a view of the recorder's scene to its frame. False if memory or time runs out, or its overlay fails.
 */
bool kiln_view_record(kiln_recorder *recorder, kiln_submitted_view *given);
