/* png_plain.h: the quick way to read the PNGs that most textures and all baselines are. */
#pragma once

#include "codec.h"

/* For 8-bit RGB or RGBA with no interlacing and no colour key, whose header has been checked. If anything is
 * amiss it returns false and leaves `out` alone, so that the general decoder can name the fault. */
bool kiln_png_decode_plain(const kiln_encoded *in, uint32_t width, uint32_t height, size_t channels,
                           kiln_image *out);
