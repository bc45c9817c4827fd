/* asset.h: what a kiln_asset holds, for the parts of this library that look inside one. */
#pragma once

#include "extent.h"
#include "posing.h"

struct kiln_asset {
    kiln_builder builder;
    kiln_posing posing;
    kiln_posed_geometry posed;
    kiln_asset_info info;
};

/* In its pose. If not, it has no bounds and no reach. */
static inline bool kiln_asset_shows_anything(const kiln_asset *asset)
{
    return asset->posed.pieces.count;
}

/* As kiln_asset_set_pose, with these morphs' weights in place of the pose's. */
kiln_status kiln_asset_pose(kiln_asset *asset, const kiln_pose *pose, const kiln_weight *weights,
                            size_t count, kiln_error *err);
