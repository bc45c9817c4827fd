/* trial.h: tries something out in a copy of this process, to learn whether it is safe to do. */
#pragma once

#include <stdbool.h>

/* False if the work crashed, or used up its time on the processor. Nothing that it changes in memory is seen
 * here. True, too, if no copy could be made. */
bool kiln_trial_survives(void (*work)(void *), void *argument, unsigned cpu_seconds);
