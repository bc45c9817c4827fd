/* wave.h: merges the items that a merger has queued. */
#pragma once

#include "merge.h"

/* Leaves the queue empty. False if memory runs out. */
bool kiln_wave_merge(kiln_merger *merger);
