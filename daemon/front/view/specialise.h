/* specialise.h: which program draws an item in a pass, and so which of its vertices' attributes are read. */
#pragma once

#include "item.h"

kiln_variant kiln_variant_for(const kiln_item *item, kiln_shading_mode mode, uint32_t view_features,
                              bool instanced);
