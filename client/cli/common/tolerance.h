/* tolerance.h: the limits of a comparison, as `kiln compare` and suites give them. */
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
