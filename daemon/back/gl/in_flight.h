/* in_flight.h: a frame that the device is still working on: the memory that it reads, the images that it will
 * return, and the fence that says when. */
#pragma once

#include "gl.h"

/* A buffer that stays mapped. */
typedef struct {
    GLuint name;
    char *bytes;
    size_t capacity;
    uint32_t idle_uses;
} kiln_mapping;

typedef struct {
    kiln_jobs jobs;
    kiln_job *drawing;
    GLsync fence; /* NULL if there is nothing to wait for */
    kiln_mapping stream, returns, lists[KILN_MAX_VIEWS];
    size_t returned; /* bytes of `returns` in use */
    KILN_ARRAY(struct kiln_read_back) read_backs;
    KILN_ARRAY(uint32_t) list; /* scratch */
} kiln_in_flight;

/* Hands the frame's stream to the device, and makes room for what its views return. */
void kiln_in_flight_upload(kiln_in_flight *in_flight, kiln_gl *gl);
/* Rasterises a view's fine things, and hands their list to the device. */
void kiln_in_flight_list(kiln_in_flight *in_flight, kiln_gl *gl, uint32_t index);
/* Queues the read-back of an image, and takes over giving it back to the pool. */
void kiln_in_flight_return_image(kiln_in_flight *in_flight, kiln_gl *gl, uint32_t view, kiln_output output,
                                 kiln_gl_image image);
/* The same for a view's colours, from its finished list of pixels. */
void kiln_in_flight_return_list(kiln_in_flight *in_flight, kiln_gl *gl, uint32_t index, kiln_gl_image list);
void kiln_in_flight_return_stats(kiln_in_flight *in_flight, kiln_gl *gl, uint32_t view, GLuint eye);
/* Whether the device has finished, after waiting up to this long. */
bool kiln_in_flight_is_done(const kiln_in_flight *in_flight, uint64_t timeout_ns);
/* Once it has: puts the images and statistics in the drawing job. */
void kiln_in_flight_read_back(kiln_in_flight *in_flight, kiln_gl *gl, kiln_pixel_pool *pixels);
/* Counts a turn in which it was not needed. After many, it gives back its memory. */
void kiln_in_flight_idle(kiln_in_flight *in_flight);
void kiln_in_flight_finish(kiln_in_flight *in_flight);
