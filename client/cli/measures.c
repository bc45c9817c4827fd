#include "measures.h"

#include <stdio.h>

#define MAX_PSNR_DB 200.0 /* JSON has no infinity */

static double limit(double given)
{
    return isnan(given) ? 0 : given > 0 ? given : -1;
}

kiln_compare_desc cli_tolerance_desc(const cli_tolerance *tolerance)
{
    return *KILN_DESC(kiln_compare_desc, .max_mean = limit(tolerance->mean),
                      .max_bad_pixels = limit(floor(tolerance->bad_pixels)),
                      .max_shifted = limit(tolerance->shifted), .bad_error = limit(tolerance->bad_error));
}

kiln_status cli_measure(const kiln_image *expected, const kiln_image *actual, const kiln_compare_desc *desc,
                        kiln_comparison *out, kiln_image *heat_map, kiln_error *err)
{
    *out = (kiln_comparison){ .size = sizeof *out };
    if (expected->width == actual->width && expected->height == actual->height)
        return kiln_image_compare(expected, actual, desc, out, heat_map, err);
    out->flip_mean = out->flip_max = 1;
    out->pixels = out->bad_pixels = actual->width * actual->height;
    snprintf(out->reason, sizeof out->reason, "the size was %ux%u and is now %ux%u", expected->width,
             expected->height, actual->width, actual->height);
    return KILN_OK;
}

json_t *cli_measures_json(const kiln_comparison *result)
{
    return json_pack("{sb sf sf si si si sf ss}", "passed", result->passed, "flip_mean", result->flip_mean,
                     "flip_max", result->flip_max, "bad_pixels", result->bad_pixels, "shifted_pixels",
                     result->shifted_pixels, "pixels", result->pixels, "psnr",
                     fmin(result->psnr, MAX_PSNR_DB), "reason", result->reason);
}
