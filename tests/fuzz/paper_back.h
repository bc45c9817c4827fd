/* paper_back.h: a back end with no GL. It demands that a frame keeps within its own arrays and within the
 * device's objects, which the real one takes on trust, and returns blank images. */
#pragma once

#include "back.h"

struct kiln_back {
    kiln_device device;
    kiln_pixel_pool *pixels;
    KILN_ARRAY(struct paper_object) objects;
    kiln_queue *queues[KILN_PIPELINES];
    size_t object_count;

    bool fails; /* its next frame runs out of memory */
};

/* Draws the oldest frame of any pipeline, if there is one. */
bool paper_back_step(kiln_back *back);
