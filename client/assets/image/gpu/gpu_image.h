/* gpu_image.h: one picture in a format that GPUs sample, as DDS and KTX2 hold them. */
#pragma once

#include "storage.h"
#include "texels.h"

typedef enum {
    KILN_CODING_PLAIN,
    KILN_CODING_BC1,
    KILN_CODING_BC2,
    KILN_CODING_BC3,
    KILN_CODING_BC4,
    KILN_CODING_BC5,
    KILN_CODING_BC7,
    KILN_CODING_UASTC
} kiln_coding;

typedef struct {
    uint32_t width, height;
    kiln_coding coding;
    kiln_texel_layout texel; /* of plain pixels. Of BC4 and BC5, only whether the type is signed */
    bool needs_floats;       /* for whole numbers too */
    kiln_storage storage;    /* with no swizzle, a single channel is grey */
} kiln_gpu_image;

/* Decodes the picture at the start of `bytes`, then applies its storage. */
kiln_status kiln_gpu_image_decode(const kiln_gpu_image *picture, const uint8_t *bytes, size_t size,
                                  const kiln_encoded *in, kiln_image *out, kiln_error *err);

/* One face would pass for the whole picture. */
#define kiln_fail_cube_map(err)                                                                              \
    kiln_fail(err, KILN_ERR_UNSUPPORTED,                                                                     \
              "a cube map cannot be read; convert it to a latitude-longitude panorama")
