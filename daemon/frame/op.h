/* op.h: changes to resources on the device, which the back end makes before a frame's passes. */
#pragma once

#include "job.h"
#include "overlay_quad.h"

typedef enum {
    KILN_OP_MESH,
    KILN_OP_MESH_WRITE,
    KILN_OP_TEXTURE,
    KILN_OP_TEXTURE_WRITE,
    KILN_OP_GLYPH, /* its id is 0 */
    KILN_OP_ENVIRONMENT,
    KILN_OP_TARGET,
    KILN_OP_TARGET_RESIZE,
    KILN_OP_SHADER
} kiln_op_type;

enum { KILN_STAGE_SURFACE, KILN_STAGE_VERTEX, KILN_STAGE_SCREEN, KILN_STAGES };
/* llvmpipe silently ends a shader's loops after 65,535 turns, and Kiln's own may take one for each light. */
enum { KILN_MAX_TURNS = 48000 };
/* In a client's GLSL, each parameter's declaration has a source number of its own, for errors to name. */
enum { KILN_FIRST_PARAM_SOURCE = 1000 };

typedef enum { KILN_VERTEX_BUFFER, KILN_INDEX_BUFFER, KILN_MORPH_BUFFER, KILN_MESH_BUFFERS } kiln_mesh_buffer;

typedef struct {
    kiln_mesh_buffer buffer;
    size_t offset, bytes;
    size_t upload; /* where in `uploads` */
} kiln_mesh_upload_op;

/* A client's GLSL, whose loops count their turns: see shaders/scene/loops.glsl. */
typedef struct {
    size_t sources[KILN_STAGES]; /* where each text starts in `uploads`; empty if there is none */
    size_t label;                /* likewise */
    float work_ns[KILN_STAGES];  /* about what one run through each takes on a software driver */
    bool has_loops[KILN_STAGES], may_discard;
} kiln_shader_op;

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
        kiln_shader_op shader;
    };
} kiln_op;

static inline bool kiln_op_makes_large_texture(const kiln_op *op)
{
    return op->type == KILN_OP_TEXTURE && (uint64_t)op->texture.width * op->texture.height > 1 << 24;
}

/* Whether another session's frame may need its result before its own frame has begun. No session uses a
 * shader, an environment or a large texture until it is made, and each pipeline has its own glyphs. */
static inline bool kiln_op_is_shared(const kiln_op *op)
{
    return op->type != KILN_OP_GLYPH && op->type != KILN_OP_ENVIRONMENT && op->type != KILN_OP_SHADER &&
           !kiln_op_makes_large_texture(op);
}
