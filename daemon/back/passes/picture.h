/* picture.h: one view, from its draws to the images that it returns. */
#pragma once

#include "gl/in_flight.h"
#include "passes.h"

typedef struct {
    uint32_t index; /* among the frame's views */
    kiln_hdr hdr;
    kiln_gl_image data[KILN_DATA_IMAGES];
} kiln_picture;

/* The passes that draw geometry. */
kiln_picture kiln_picture_begin(kiln_gl *gl, uint32_t index, kiln_in_flight *in_flight);
/* The passes over pixels, and the read-backs. Each is skipped unless an output needs it. */
void kiln_picture_end(kiln_gl *gl, kiln_picture *picture, kiln_in_flight *in_flight);
