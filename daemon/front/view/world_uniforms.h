/* world_uniforms.h: what a world adds to one draw: the light of its grid, its fog, and the picture behind a
 * portal. */
#pragma once

#include "cull.h"

kiln_place_uniforms kiln_place_of(const kiln_sight *sight, const kiln_item *item, uint64_t features);
