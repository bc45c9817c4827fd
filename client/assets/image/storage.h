/* storage.h: from pixels as a file stores them to Kiln's: RGBA, straight alpha, top row first. */
#pragma once

#include "codec.h"

typedef struct {
    const char *swizzle; /* where red, green, blue and alpha are: four of r, g, b, a, 0 and 1 */
    bool is_premultiplied;
    bool is_right_first, is_bottom_first;
    bool is_by_columns; /* what is stored as rows is the picture's columns */
} kiln_storage;

/* Takes an RGBA image, of bytes or floats. */
kiln_status kiln_storage_convert(const kiln_storage *storage, const kiln_encoded *in, kiln_image *image,
                                 kiln_error *err);
