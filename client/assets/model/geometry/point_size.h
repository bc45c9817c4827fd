/* point_size.h: how a model's points are drawn. */
#pragma once

#include "builder.h"

/* Gives the materials of its points these sizes, which are as in kiln_asset_desc. */
void kiln_builder_size_points(kiln_builder *builder, float size_px, float size_m);
