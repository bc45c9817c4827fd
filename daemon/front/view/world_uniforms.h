/* world_uniforms.h: what a world adds to one draw: the light of its grid, its fog, and the picture behind a
 * portal. */
#pragma once

#include "cull.h"

kiln_world_uniforms kiln_world_uniforms_of(const kiln_pvs *pvs, const kiln_item *item,
                                           const kiln_variant *variant);
void kiln_probe_light_of(const kiln_pvs *pvs, const kiln_item *item, kiln_probe_light *out);
