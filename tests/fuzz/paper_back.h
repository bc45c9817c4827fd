/* paper_back.h: a back end with no GL. It demands that a frame keeps within its own arrays and within the
 * device's objects, which the real one takes on trust, and returns blank images. */
#pragma once

#include "back.h"

struct kiln_back {
    kiln_device device;
    kiln_queue *queue;
    kiln_pixel_pool *pixels;
    KILN_ARRAY(struct paper_object) objects;
    size_t object_count;
    bool threaded;
    bool fails; /* its next frame runs out of memory */
};
