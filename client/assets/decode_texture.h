/* decode_texture.h: decodes a texture's images and makes its pixels from them. Any thread may do it. */
#pragma once

#include "builder.h"

typedef struct {
    kiln_image image;       /* no pixels if none of its images could be used */
    kiln_error problems[2]; /* with each image */
} kiln_decoded_texture;

/* Never reads an image's `lost`, which may be set meanwhile. Release out->image with kiln_image_finish. */
void kiln_decode_texture(const kiln_builder *builder, const kiln_builder_texture *texture,
                         kiln_decoded_texture *out);
