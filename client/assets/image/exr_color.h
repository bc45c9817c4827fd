/* exr_color.h: from an EXR's primaries and white to Kiln's, which are those of Rec. 709. C++ only. */
#pragma once

#include <ImfChromaticities.h>
#include <kiln/types.h>

/* Of RGBA floats. Colours beyond Rec. 709 get a negative channel. */
void kiln_exr_convert_color(const Imf::Chromaticities &from, kiln_image *image);
