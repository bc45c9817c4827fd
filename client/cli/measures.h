/* measures.h: comparing images, as `kiln compare` and `kiln test` both do it. */
#pragma once

#include "cli.h"

#include <kiln/image.h>

enum { CLI_MAX_BAD_PIXELS = 1 << 28 };

/* Limits as a user gives them: 0 allows nothing, and NaN is one that was not given. */
typedef struct {
    double mean, bad_pixels, bad_error, shifted;
} cli_tolerance;

#define CLI_TOLERANCE_UNSET ((cli_tolerance){ NAN, NAN, NAN, NAN })

kiln_compare_desc cli_tolerance_desc(const cli_tolerance *tolerance);
/* As kiln_image_compare, but images of two sizes merely differ: in every pixel, with no heat map. */
kiln_status cli_measure(const kiln_image *expected, const kiln_image *actual, const kiln_compare_desc *desc,
                        kiln_comparison *out, kiln_image *heat_map, kiln_error *err);
json_t *cli_measures_json(const kiln_comparison *result);
