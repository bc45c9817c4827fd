#include "tolerance.h"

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
