/* gamma.h: r_gamma. Like the monitor's ramp that it stands for, it applies to the HUD and the menus too. */
#pragma once

#include <kiln/types.h>

/* Gives the image itself if there is nothing to change, or else a copy that lasts until the next call. NULL
 * frees that copy. */
const kiln_image *gamma_apply(const kiln_image *image);
