/* in_flight.h: a frame that the device is still working on: the memory that it reads, the images that it will
 * return, and the fence that says when. */
#pragma once

#include "loops.h"
#include "timers.h"

enum { KILN_VIEWS_IN_FLIGHT = 16 }; /* that hold memory of their own */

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
    kiln_mapping stream, returns, scratch[KILN_VIEWS_IN_FLIGHT];
    size_t returned; /* bytes of `returns` in use */
    size_t scratch_used, images_held;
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
/* The same for data images that the CPU makes, and gives the memory to put them in. It takes over the
 * driver's depth, ids and normals, if there are any, which are put over them later. */
kiln_data_images kiln_in_flight_return_data(kiln_in_flight *in_flight, kiln_gl *gl, uint32_t outputs,
                                            kiln_gl_image *drawn[3]);
void kiln_in_flight_return_stats(kiln_in_flight *in_flight, kiln_gl *gl, GLuint eyes);
/* Before each view. After so many, or after a tile, waits for them and reads them back, so that the next can
 * use their memory.
 */
void kiln_in_flight_make_room(kiln_in_flight *in_flight, kiln_gl *gl);
/* After an error: drops all that the passes have returned, so that they can be run again. */
void kiln_in_flight_take_back(kiln_in_flight *in_flight, kiln_gl *gl);
/* After its last op or pass. */
void kiln_in_flight_end(kiln_in_flight *in_flight);

/* Whether the device has finished, after waiting up to this long. */
bool kiln_in_flight_is_done(const kiln_in_flight *in_flight, uint64_t timeout_ns);
/* Once it has: puts the images, statistics and device times in the drawing job. */
void kiln_in_flight_read_back(kiln_in_flight *in_flight, kiln_gl *gl);
/* Counts a frame for which it was not needed. After many, it gives back its memory. */
void kiln_in_flight_idle(kiln_in_flight *in_flight);
/* Leaves it ready for use again. */
void kiln_in_flight_finish(kiln_in_flight *in_flight);
