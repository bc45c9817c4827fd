/* frame.h: one turn of work, recorded by the front end and read in place by the back end.
 *
 * A frame holds one session's run of requests: changes to resources, in order, then at most one set of
 * views. It is scene-level data, never GL calls, and points into no front-end state. Resources appear as
 * device ids: small numbers that the front end picks, and that index the back end's table. 0 is none. */
#pragma once

#include "job.h"
#include "overlay_quad.h"
#include "soft_geometry.h"
#include "uniforms.h"

enum { KILN_DATA_OUTPUTS = KILN_OUTPUT_DEPTH | KILN_OUTPUT_IDS | KILN_OUTPUT_NORMALS };
enum { KILN_STREAM_ALIGNMENT = 256 }; /* the most that GL may demand of a uniform or texture buffer */

typedef enum {
    KILN_OP_MESH,
    KILN_OP_MESH_WRITE,
    KILN_OP_TEXTURE,
    KILN_OP_TEXTURE_WRITE,
    KILN_OP_GLYPH, /* its id is 0 */
    KILN_OP_ENVIRONMENT,
    KILN_OP_TARGET,
    KILN_OP_SHADER
} kiln_op_type;

enum { KILN_STAGE_SURFACE, KILN_STAGE_VERTEX, KILN_STAGE_SCREEN, KILN_STAGES };
/* In a client's GLSL, each parameter's declaration has a source number of its own, for errors to name. */
enum { KILN_FIRST_PARAM_SOURCE = 1000 };

typedef enum { KILN_VERTEX_BUFFER, KILN_INDEX_BUFFER, KILN_MORPH_BUFFER, KILN_MESH_BUFFERS } kiln_mesh_buffer;

typedef struct {
    kiln_mesh_buffer buffer;
    size_t offset, bytes;
    size_t upload; /* where in `uploads` */
} kiln_mesh_upload_op;

typedef struct {
    kiln_op_type type;
    uint32_t id;
    kiln_job *job; /* who hears of a failure */
    union {
        size_t mesh_bytes[KILN_MESH_BUFFERS];
        kiln_mesh_upload_op mesh_write;
        kiln_texture_desc texture;        /* a target's too, where it is 0 by 0 unless sampled */
        kiln_texture_write texture_write; /* the pixels are in the job's message */
        kiln_glyph_op glyph;
        uint32_t panorama;
        size_t sources[KILN_STAGES]; /* where each text starts in `uploads`; empty if there is none */
    };
} kiln_op;

typedef struct {
    uint32_t id;
    uint8_t wrap_u, wrap_v, filter;
} kiln_binding;

/* A material as it was for this frame. */
typedef struct {
    size_t uniforms, params; /* in `stream` */
    uint32_t maps;           /* a bit for each that it has */
    kiln_binding bindings[KILN_MAP_COUNT];
} kiln_frame_material;

typedef struct {
    size_t offset, bytes;
} kiln_range;

typedef struct {
    kiln_variant variant;
    uint32_t material;  /* in `materials` */
    uint32_t primitive; /* kiln_primitive */
    uint32_t layout;
    bool mirrored, decal;
    bool occludes; /* it is a solid part of a world, whose depth is worth drawing before anything is shaded */
    bool backs_first; /* see-through and double-sided: draw its back faces, then its front ones */
    uint32_t index_count;
    /* Instances of a mesh in static buffers; or, if `mesh` is 0, merged vertices and their indices. Offsets
     * are in `stream`. */
    uint32_t mesh, instance_count;
    size_t instances, vertices, indices;
    kiln_range poses;     /* the bones and morphs that its instances index; or its sprites */
    kiln_range spans;     /* kiln_span_command: if there are any, only these are drawn of its mesh */
    size_t place;         /* a kiln_world_uniforms, if its variant is KILN_IN_WORLD */
    uint32_t first_point; /* if it is LISTED, when its vertices and indices are in `fine` too */
} kiln_draw;

/* As an indirect draw reads it. */
typedef struct {
    uint32_t index_count, instance_count, first_index, zeros[2];
} kiln_span_command;

/* What one camera draws into one image. */
typedef struct {
    size_t uniforms;       /* a kiln_view_uniforms in `stream` */
    uint32_t first, count; /* in `draws` */
    uint32_t solid;        /* how many of those come before the see-through ones */
} kiln_pass;

/* Pixels from (x0, y0) up to but not including (x1, y1). */
typedef struct {
    int32_t x0, y0, x1, y1;
} kiln_rect;

/* A view's fine things, which the back end rasterises itself into a list of pixels to shade. */
typedef struct {
    kiln_pass pass;
    kiln_rect rect; /* holds them, in whole blocks, which may reach past the picture */
    bool alone;     /* the view has nothing else, and the list serves as its picture */
    /* Nothing then needs a pixel's neighbours either. So unless the view has marks, the list is tone mapped
     * as it is, and put in its places as it is read back. */
    bool stays_packed;
} kiln_listing;

typedef struct {
    uint32_t target, width, height;
    uint32_t outputs; /* kiln_output */
    kiln_settings settings;
    uint32_t samples;    /* as the device can do them */
    uint32_t background; /* kiln_background */
    uint8_t background_bytes[4];
    uint32_t environment, image, effect;
    size_t effect_params, post_uniforms; /* in `stream` */
    bool cpu_path;
    bool metered;   /* its luminance is measured */
    bool data_only; /* nobody will see its light, so none is worked out */

    uint32_t portal; /* the view that it sees through one, in `portals`, counted from 1 */
    kiln_listing list;
    kiln_pass scene, plane, data, wires;
    kiln_pass late;                      /* sprites over everything */
    kiln_pass outline;                   /* what is highlighted, */
    kiln_rect outlined;                  /* and where */
    uint32_t first_shadow, shadow_count; /* in `shadows` */
    kiln_range lights, cells;            /* in `stream` */
    kiln_rect covered;                   /* nothing is drawn outside it */

    kiln_range marks, mark_runs; /* its text and 2D, in `stream`, */
    kiln_rect marked;            /* which touch nothing outside this */
} kiln_frame_view;

typedef struct {
    kiln_jobs jobs;
    kiln_job *drawing; /* the one that the views belong to */

    bool trim; /* so much is deleted that the memory should go back to the system */

    KILN_ARRAY(kiln_op) ops;      /* done before the views */
    KILN_ARRAY(uint32_t) deletes; /* uint32_t device ids: done after them */
    KILN_ARRAY(kiln_frame_view) views;
    KILN_ARRAY(kiln_frame_view) portals; /* likewise */
    KILN_ARRAY(kiln_pass) shadows;
    KILN_ARRAY(kiln_draw) draws;
    KILN_ARRAY(kiln_frame_material) materials;
    kiln_buffer stream;  /* bytes that the device reads for this frame alone */
    kiln_buffer uploads; /* bytes that ops point at */
    kiln_small_triangles_geometry fine;
} kiln_frame;

/* A new, zeroed op. NULL if memory runs out, here and below. */
kiln_op *kiln_frame_add_op(kiln_frame *frame, kiln_op_type type, uint32_t id, kiln_job *job);
/* Room in the stream, aligned for any use. It moves at the next call. */
void *kiln_frame_stream(kiln_frame *frame, size_t bytes, size_t *offset);
bool kiln_frame_stream_copy(kiln_frame *frame, const void *bytes, size_t size, kiln_range *out);
/* Takes back all that was recorded of views. */
void kiln_frame_drop_views(kiln_frame *frame);
bool kiln_frame_is_empty(const kiln_frame *frame);
void kiln_frame_clear(kiln_frame *frame);
void kiln_frame_finish(kiln_frame *frame);

static inline bool kiln_rect_is_empty(kiln_rect rect)
{
    return rect.x0 >= rect.x1 || rect.y0 >= rect.y1;
}

static inline bool kiln_rect_is_whole(kiln_rect rect, uint32_t width, uint32_t height)
{
    return rect.x1 - rect.x0 == (int32_t)width && rect.y1 - rect.y0 == (int32_t)height;
}

static inline kiln_rect kiln_rect_join(kiln_rect a, kiln_rect b)
{
    if (kiln_rect_is_empty(a) || kiln_rect_is_empty(b))
        return kiln_rect_is_empty(a) ? b : a;
    return (kiln_rect){ KILN_MIN(a.x0, b.x0), KILN_MIN(a.y0, b.y0), KILN_MAX(a.x1, b.x1),
                        KILN_MAX(a.y1, b.y1) };
}
