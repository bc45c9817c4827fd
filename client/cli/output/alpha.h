/* alpha.h: light that covers nothing. A premultiplied file can hold a flame or a reflection as colour with no
 * alpha, and tone mapping would drop it. */
#pragma once

#include <kiln/types.h>
#include <stdbool.h>

/* Whether over half of a float image's light is in pixels that count as transparent. */
bool cli_alpha_hides_light(const kiln_image *image);
/* Puts a float image over black. */
void cli_alpha_flatten(kiln_image *image);
