/* lod.h: levels of detail made by meshoptimizer. */
#pragma once

#include "posing.h"

/* Adds coarser parts beside each part made of triangles, unless the builder has levels already. Each is drawn
 * only while its error is about a pixel or less, in a model that is `diagonal` from corner to corner. The
 * builder is at rest, before and after. */
void kiln_lod_generate(kiln_builder *builder, kiln_posing *posing, float diagonal);
