/* structure.h: what describing an asset and comparing two descriptions share. docs/suites.md gives the keys.
 */
#pragma once

#include "json_file.h"

/* A clip is sampled this often, between its keys as a rule, and then at its end. */
enum { KILN_CLIP_SAMPLES = 97, KILN_PATH_STRIDE = 7 /* its path has the last of each this many */ };

static inline double kiln_clip_sample_s(double duration_s, size_t sample)
{
    return sample < KILN_CLIP_SAMPLES ? duration_s * ((double)sample + 0.382) / KILN_CLIP_SAMPLES
                                      : duration_s;
}
