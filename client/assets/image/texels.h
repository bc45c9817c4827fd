/* texels.h: uncompressed pixels in any arrangement of bits, as DDS, KTX2 and TIFF describe them. */
#pragma once

#include <kiln/types.h>

typedef enum {
    KILN_TEXEL_UNORM,
    KILN_TEXEL_SNORM, /* -1 to 1 becomes 0 to 1, as a normal map has it */
    KILN_TEXEL_FLOAT, /* of 16, 32 or 64 bits, or of 10 or 11 with no sign */
    KILN_TEXEL_RGB9E5
} kiln_texel_type;

typedef struct {
    uint32_t offset, bits; /* from the lowest bit of the first byte. No bits if the channel is absent */
} kiln_texel_channel;

typedef struct {
    kiln_texel_type type;
    uint32_t bytes;
    kiln_texel_channel channels[4]; /* red, green, blue, alpha */
} kiln_texel_layout;

/* Whether kiln_texels_unpack may be given it. */
kiln_status kiln_texels_check(const kiln_texel_layout *layout, kiln_error *err);
/* SRGBA8 or RGBA32F, whichever suits the type. */
kiln_format kiln_texels_format(const kiln_texel_layout *layout);
/* One that shows a single channel as grey, and alpha alone as white. */
const char *kiln_texels_swizzle(const kiln_texel_layout *layout);
/* Sets the layout's channels in a run of the pixels of an RGBA image, and leaves their others. */
void kiln_texels_unpack(const kiln_texel_layout *layout, const uint8_t *texels, size_t count, kiln_image *out,
                        size_t first_pixel);
