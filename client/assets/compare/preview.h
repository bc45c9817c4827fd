/* preview.h: floats and ids as 8 bits to look at. */
#pragma once

#include <kiln/image.h>

/* As kiln_image_preview. `format` says what the floats are, since a file gives them all back as RGBA32F. */
kiln_status kiln_preview(const kiln_image *image, uint32_t format, kiln_image *out, kiln_error *err);
