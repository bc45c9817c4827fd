#include "measures.h"

#include <math.h>
#include <stdio.h>

#define MAX_PSNR_DB 200.0 /* JSON has no infinity */

kiln_status kiln_measure(const kiln_image *expected, const kiln_image *actual, const kiln_compare_desc *desc,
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

json_t *kiln_measures_json(const kiln_comparison *result)
{
    return json_pack("{sb sf sf si si si sf ss}", "passed", result->passed, "flip_mean", result->flip_mean,
                     "flip_max", result->flip_max, "bad_pixels", result->bad_pixels, "shifted_pixels",
                     result->shifted_pixels, "pixels", result->pixels, "psnr",
                     fmin(result->psnr, MAX_PSNR_DB), "reason", result->reason);
}
