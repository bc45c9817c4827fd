/* frame.h: one piece of work, recorded by the front end and read in place by the back end.
 *
 * A frame holds one session's run of requests: changes to resources, in order, then the passes of at most one
 * of its frames. It is scene-level data, never GL calls, and points into no front-end state. Resources appear
 * as device ids: small numbers that the front end picks, and that index the back end's table. 0 is none. */
#pragma once

#include "op.h"
#include "pass.h"
#include "soft_data.h"
#include "uniforms.h"

enum { KILN_DATA_OUTPUTS = KILN_OUTPUT_DEPTH | KILN_OUTPUT_IDS | KILN_OUTPUT_NORMALS };
enum { KILN_STREAM_ALIGNMENT = 256 }; /* the most that GL may demand of a uniform or texture buffer */

/* A target has an eye for each of so many viewports, and a last one that nobody looks through. */
enum { KILN_EYES = 8, KILN_SPARE_EYE = KILN_EYES };

/* A view's place in a picture that is too large for the device. Zero is none. */
typedef struct {
    uint32_t width, height; /* of that picture */
    int32_t x, y;           /* the view's corner in it */
    kiln_rect kept;         /* the part of it that the view gives */
} kiln_tile;

/* One camera's share of a frame: one of the client's views, what a portal in it shows, a pick, or a step in
 * putting viewports together. */
typedef struct {
    uint32_t index;          /* among the frame's */
    uint32_t number;         /* that its returned images have */
    bool is_portal, is_step; /* the second is one of several that draw a part of another view */
    uint32_t lends;          /* KILN_A: its attachments that a later view reads */
    uint32_t eye;            /* which of its target's it adapts and exposes with */
    uint32_t target, width, height;
    kiln_settings settings;
    uint32_t samples;    /* as the device can do them */
    uint32_t background; /* kiln_background */
    uint8_t background_bytes[4];
    uint32_t environment;
    bool without_sun; /* the environment's is one of the view's lights */
    bool cpu_path;

    size_t uniforms, post_uniforms; /* in the stream, like the next */
    kiln_range lights, cells;
    uint32_t most_lights; /* that reach one pixel */
    kiln_rect covered;    /* the HDR image is empty outside it, and does not exist if that is everywhere */
    uint32_t attachments[KILN_ATTACHMENTS]; /* in the frame's, counted from 1; 0 if no pass writes it */
    kiln_shortcuts shortcuts;
    kiln_tile tile;
} kiln_frame_view;

typedef struct {
    uint32_t last_pass;                 /* that uses it */
    uint32_t side, layers, texel_bytes; /* of one that is an array of maps */
} kiln_frame_attachment;

/* A frame's place among those of every session. */
typedef struct {
    uint64_t ticket; /* rises with each that is submitted */
    uint64_t group;  /* the same for sessions that may use each other's resources: those of a stage */
    uint32_t pipeline;
} kiln_frame_order;

/* What a pipeline may keep of the programs that it has compiled. */
typedef struct {
    size_t bytes;
    size_t surfaces; /* how many of those for materials, beside the ones that its latest frame used */
} kiln_program_quota;

typedef struct {
    kiln_frame_order order;
    kiln_program_quota programs;
    kiln_jobs jobs;
    kiln_job *drawing; /* the one that the passes belong to */
    uint64_t serial;   /* differs whenever its passes are recorded anew */
    bool compile_only; /* its draws are stubs, there to have their programs compiled */
    bool has_loops;    /* in a custom shader that it draws with */
    bool trim;         /* so much is deleted that the memory should go back to the system */

    KILN_ARRAY(kiln_op) ops;      /* done before the passes */
    KILN_ARRAY(uint32_t) deletes; /* device ids: done after them */
    kiln_buffer uploads;          /* bytes that ops point at */

    KILN_ARRAY(kiln_pass) passes;
    KILN_ARRAY(kiln_frame_view) views;
    KILN_ARRAY(kiln_frame_attachment) attachments;
    KILN_ARRAY(kiln_draw) draws;
    KILN_ARRAY(kiln_frame_material) materials;
    kiln_buffer stream; /* bytes that the device reads for this frame alone */
    kiln_soft_geometry soft;
} kiln_frame;

/* A new, zeroed op. NULL or false if memory runs out, here and below. */
kiln_op *kiln_frame_add_op(kiln_frame *frame, kiln_op_type type, uint32_t id, kiln_job *job);
/* Adds what the pass's kind always uses to `pass.uses`, and gives the view any attachment that it writes
 * first. */
bool kiln_frame_add_pass(kiln_frame *frame, kiln_frame_view *view, kiln_pass pass);
/* Room in the stream, aligned for any use. It moves at the next call. */
void *kiln_frame_stream(kiln_frame *frame, size_t bytes, size_t *offset);
bool kiln_frame_stream_copy(kiln_frame *frame, const void *bytes, size_t size, kiln_range *out);
enum { KILN_RADIANCE_BYTES = 6 * sizeof(uint32_t) * KILN_GRID_SIDE * KILN_GRID_SIDE * KILN_GRID_SIDE };

/* The coarsest level of a blur, where the picture is level 0, for a radius given as a share of the short
 * side. */
static inline uint32_t kiln_pyramid_depth(const kiln_frame_view *view, float radius)
{
    const float reach = radius * (float)KILN_MIN(view->width, view->height);
    uint32_t depth = 3;
    while ((float)(2U << depth) <= reach)
        depth++;
    return depth;
}

static inline size_t kiln_ray_map_bytes(uint32_t side, uint32_t axes)
{
    return sizeof(uint16_t[8]) * side * side * axes;
}

/* About what the back end will need for the images that it draws into and returns. */
uint64_t kiln_frame_image_bytes(const kiln_frame *frame);
/* Takes back the passes, and all that they use. The ops stay. */
void kiln_frame_drop_passes(kiln_frame *frame);
bool kiln_frame_is_empty(const kiln_frame *frame);
void kiln_frame_clear(kiln_frame *frame);
void kiln_frame_finish(kiln_frame *frame);
