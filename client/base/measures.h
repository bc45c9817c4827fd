/* measures.h: comparing images, as `kiln compare` and baselines both report it. */
#pragma once

#include <jansson.h>
#include <kiln/image.h>

/* As kiln_image_compare, but images of two sizes merely differ: in every pixel, with no heat map. */
kiln_status kiln_measure(const kiln_image *expected, const kiln_image *actual, const kiln_compare_desc *desc,
                         kiln_comparison *out, kiln_image *heat_map, kiln_error *err);
json_t *kiln_measures_json(const kiln_comparison *result);
