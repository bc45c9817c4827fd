/* asset.h: what a kiln_asset holds, for the parts of this library that look inside one. */
#pragma once

#include "model/posing.h"
#include "model/reach.h"

struct kiln_asset {
    kiln_form form;
    kiln_posing posing;
    kiln_figure figure;
    kiln_asset_info info;
};
