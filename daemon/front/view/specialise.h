/* specialise.h: which program draws an item in a pass, and so which of its vertices' attributes are read. */
#pragma once

#include "item.h"

kiln_variant kiln_variant_for(const kiln_item *item, kiln_shading_mode mode, uint32_t view_features,
                              bool instanced);
/* For 2D triangles, which are unlit and double-sided whatever the material says. */
kiln_variant kiln_variant_for_2d(const material_resource *material);
