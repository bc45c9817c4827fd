/* upload_image.h: makes a texture of an image, whatever its size. */
#pragma once

#include <kiln/kiln.h>

/* An image that is larger than the daemon allows is reduced. `warning` then says so, and else has no code. */
kiln_status kiln_upload_image(kiln_client *client, const kiln_image *image, uint32_t flags, const char *label,
                              kiln_texture *out, kiln_error *warning, kiln_error *err);
