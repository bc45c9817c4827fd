/* asset.h: what a kiln_asset holds, for the parts of this library that look inside one. */
#pragma once

#include "extent.h"
#include "posing.h"
#include "upload.h"

struct kiln_asset {
    kiln_builder builder;
    kiln_posing posing;
    kiln_posed_geometry posed;
    kiln_asset_info info;
    KILN_ARRAY(const char *) id_names[KILN_IDS_BY_MATERIAL + 1]; /* for each kiln_ids_by */
};

/* In its pose. If not, it has no bounds and no reach. */
static inline bool kiln_asset_shows_anything(const kiln_asset *asset)
{
    return asset->posed.pieces.count;
}

/* As kiln_asset_set_pose, with these morphs' weights in place of the pose's. */
kiln_status kiln_asset_pose(kiln_asset *asset, const kiln_pose *pose, const kiln_weight *weights,
                            size_t count, kiln_error *err);

/* Once its parts are final. False if memory runs out. */
bool kiln_asset_name_ids(kiln_asset *asset);

/* As kiln_asset_read. Unless it is NULL, `game` is as in kiln_builder_join_game. */
kiln_status kiln_asset_read_in(const kiln_builder *game, const kiln_asset_desc *desc, kiln_asset **out,
                               kiln_error *err);
kiln_status kiln_asset_run_upload(kiln_asset *asset, kiln_upload_job job, kiln_error *err);
