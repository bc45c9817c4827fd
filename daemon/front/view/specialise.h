/* specialise.h: which program draws an item in a pass, and so which of its vertices' attributes are read. */
#pragma once

#include "cull.h"

#define KILN_UNLIT_PASSES (KILN_WITH(DEPTH_PASS) | KILN_WITH(DATA_PASS) | KILN_WITH(PLANE_PASS))
#define KILN_SHADOW_PASSES (KILN_WITH(DEPTH_PASS) | KILN_WITH(PLANE_PASS))

/* `pass` has the features of the pass and of the view. */
kiln_variant kiln_variant_for(const kiln_item *item, uint64_t pass, bool instanced);

/* The layout of the attributes that it reads. */
static inline uint32_t kiln_variant_attributes(const kiln_variant *variant)
{
    return variant->features >> KILN_FEATURE_HAS_POSITIONS & ((1U << KILN_BONES0) - 1);
}

/* It needs tangents. */
static inline bool kiln_variant_needs_tangents(const kiln_variant *variant)
{
    return variant->maps & (1U << KILN_NORMAL_MAP | 1U << KILN_CLEARCOAT_NORMAL_MAP) ||
           variant->features & KILN_WITH(ANISOTROPY);
}
