/* bake.h: the images that are baked from formulas. */
#pragma once

#include "float_image.h"

/* Each fills the first level of an image, of any size. */
void kiln_studio_draw(kiln_float_image panorama);
void kiln_albedo_table_draw(kiln_float_image table);
