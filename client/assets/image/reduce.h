/* reduce.h: makes an image smaller. */
#pragma once

#include <kiln/types.h>

/* Each new pixel is the mean, in linear light, of the area that it covers. Takes any format but ids, and a
 * size that is no larger. Release *out with kiln_image_finish, even after a failure. */
kiln_status kiln_image_reduce(const kiln_image *image, uint32_t width, uint32_t height, kiln_image *out,
                              kiln_error *err);
