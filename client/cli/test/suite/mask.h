/* mask.h: the part of a picture that is ignored: an image file, or rectangles. */
#pragma once

#include "keys.h"

#include <kiln/image.h>

test_reader test_read_mask; /* json_t *; `out` may be NULL */

/* Makes the mask for a picture of this size. A file is found from `root`. Release it with kiln_image_finish.
 */
kiln_status test_mask_make(json_t *mask, const char *root, const uint32_t size[2], kiln_image *out,
                           kiln_error *err);
