/* brick_kiln.h: the potter's kiln: a beehive of bricks with a chimney, and an arch that the fire shines out
 * of. */
#pragma once

#include "props.h"

#define BRICK_KILN_X 1.15F
#define BRICK_KILN_Z (-2.4F)

/* Adds it and its fire to the client's frame. */
void demo_brick_kiln_add(demo_props *props);
