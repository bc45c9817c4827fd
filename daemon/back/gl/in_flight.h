/* in_flight.h: a frame that the device is still working on: the memory that it reads, the images that it will
 * return, and the fence that says when. */
#pragma once

#include "loops.h"
#include "timers.h"

/* A buffer that stays mapped. */
typedef struct kiln_mapping {
    GLuint name;
    char *bytes;
    size_t capacity;
    uint32_t idle_uses;
} kiln_mapping;

typedef struct kiln_in_flight {
    kiln_frame_order order;
    kiln_jobs jobs;
    kiln_job *drawing;
    GLsync fence;
    kiln_mapping stream, returns, scratch[KILN_MAX_VIEWS];
    size_t returned; /* bytes of `returns` in use */
    size_t scratch_used;
    KILN_ARRAY(struct kiln_read_back) read_backs;
    KILN_ARRAY(uint32_t) packed_texels; /* scratch */
    kiln_timers timers;
    kiln_loop_guard loops;
} kiln_in_flight;

/* Hands the frame's stream to the device, and makes room for what its passes return. */
void kiln_in_flight_begin(kiln_in_flight *in_flight, kiln_gl *gl);
/* Memory that the CPU writes and the device reads, for one view. It has no bytes after an error. */
const kiln_mapping *kiln_in_flight_map(kiln_in_flight *in_flight, kiln_gl *gl, size_t bytes);
/* Waits until the device has done with the latest of those, which the next view then uses again. */
void kiln_in_flight_unmap(kiln_in_flight *in_flight);
/* Queues the read-back of an image of the current view, and takes over releasing it to the pool. */
void kiln_in_flight_return_image(kiln_in_flight *in_flight, kiln_gl *gl, kiln_output output,
                                 kiln_gl_image image);
void kiln_in_flight_return_stats(kiln_in_flight *in_flight, kiln_gl *gl, GLuint eyes);
/* After its last op or pass. */
void kiln_in_flight_end(kiln_in_flight *in_flight);

/* Whether the device has finished, after waiting up to this long. */
bool kiln_in_flight_is_done(const kiln_in_flight *in_flight, uint64_t timeout_ns);
/* Once it has: puts the images, statistics and device times in the drawing job. */
void kiln_in_flight_read_back(kiln_in_flight *in_flight, kiln_gl *gl, kiln_pixel_pool *pixels);
/* Counts a frame for which it was not needed. After many, it gives back its memory. */
void kiln_in_flight_idle(kiln_in_flight *in_flight);
/* Leaves it ready for use again. */
void kiln_in_flight_finish(kiln_in_flight *in_flight);
