/* texture.h: textures and environments. Their pixels live on the device alone. */
#pragma once

#include "resource.h"

typedef struct {
    kiln_resource base;
    kiln_texture_desc desc; /* without its pointers */
} texture_resource;

typedef struct {
    kiln_resource base;
    kiln_sky *sky; /* NULL until the device has made it, and if that failed */
} environment_resource;

kiln_status kiln_texture_define(const kiln_change *change, kiln_error *err);
kiln_status kiln_texture_change(const kiln_change *change, kiln_error *err);
kiln_status kiln_environment_define(const kiln_change *change, kiln_error *err);

static inline size_t kiln_bytes_with_mipmaps(uint32_t width, uint32_t height, size_t pixel_bytes)
{
    return (size_t)width * height * pixel_bytes * 4 / 3;
}
