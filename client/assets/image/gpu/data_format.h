/* data_format.h: a Khronos Data Format Descriptor, by which a KTX2 file says how its pixels are coded. */
#pragma once

#include "gpu_image.h"

typedef struct {
    kiln_gpu_image picture; /* but for its size and orientation */
    bool is_etc1s;          /* in place of the picture's coding */
    bool is_linear;
} kiln_data_format;

kiln_status kiln_data_format_read(const uint8_t *bytes, size_t size, bool is_data, kiln_data_format *out,
                                  kiln_error *err);
