/* gl.h: a worker's GL state, and the few moves that every pass makes.
 *
 * Between passes, depth testing, blending, culling and sRGB encoding are off: a pass turns on what it needs
 * and turns it off again. A pass that fails leaves the reason in `error` and goes on harmlessly. */
#pragma once

#include "device.h"
#include "pieces.h"
#include "pool.h"
#include "program.h"
#include "soft.h"

enum { KILN_SAMPLER_KINDS = 3 * 3 * 16, KILN_ANISOTROPIES = 5 };

typedef struct kiln_gl {
    kiln_device device;
    kiln_programs programs;
    kiln_pool pool;
    kiln_pieces pieces;
    struct kiln_object_table *objects;
    kiln_pixel_pool *pixels;
    kiln_timeline *timeline;
    kiln_watch *watch;
    kiln_frame_order issued; /* the last frame that this context has been given */
    kiln_rasteriser *rasteriser;

    GLuint framebuffer, vertex_array, no_vertices, query;
    GLuint dispatch; /* a buffer for the size of one; made when first needed */
    GLuint samplers[KILN_ANISOTROPIES][KILN_SAMPLER_KINDS], nearest, linear, trilinear, zero_border,
        nearest_or_zero, around, comparing;
    GLuint ranges[KILN_UNITS];  /* textures over buffers, each made when first needed */
    kiln_gl_image albedo_table; /* made when first needed */
    kiln_gl_image glyphs;       /* the same, and it grows */

    /* The frame being drawn. */
    const kiln_frame *frame;
    kiln_frame_order order; /* its own, or that of an overtaken frame while its ops are done */
    struct kiln_in_flight *in_flight;
    GLuint stream;
    bool has_stale_textures; /* that its materials may read */
    kiln_error *error;
    KILN_ARRAY(kiln_gl_image) attachments; /* by their numbers in the frame; the first is always none */

    /* The view whose pass is running. */
    const kiln_frame_view *view;
    struct kiln_target_state *target;
    const kiln_view_uniforms *camera; /* of the draws in hand */
    kiln_rect viewport, scissor;
    uint32_t samples;
    kiln_visibility_buffer visibility;            /* if it has one, */
    const struct kiln_mapping *visibility_memory; /* and where that is */
} kiln_gl;

/* With its context current, like all that follow. */
void kiln_gl_init(kiln_gl *gl);
void kiln_gl_finish(kiln_gl *gl);
/* Turns a GL error, if there was one, into a job's. */
void kiln_gl_check(kiln_error *error);
/* False if the time runs out. */
bool kiln_gl_wait(GLsync fence, uint64_t timeout_ns);
/* So that nothing deleted is kept alive by being bound. */
void kiln_gl_unbind(kiln_gl *gl);

/* One of the current view's. It is none until a pass puts an image there, and goes back to the pool after its
 * last use. */
static inline kiln_gl_image *kiln_gl_attachment(const kiln_gl *gl, kiln_attachment attachment)
{
    return &gl->attachments.items[gl->view->attachments[attachment]];
}
#define KILN_ATTACHED(gl, name) (*kiln_gl_attachment(gl, KILN_ATTACHMENT_##name))

/* 0 if there is no room. */
GLuint kiln_gl_buffer_create(size_t bytes);
/* Has a client's texture with one channel read as grey. */
void kiln_gl_swizzle(kiln_gl_image image);
/* Between 2D images of one shape. */
void kiln_gl_copy_levels(kiln_gl_image from, kiln_gl_image to);
/* From the pool. */
kiln_gl_image kiln_gl_acquire(kiln_gl *gl, kiln_image_shape shape);
/* Draws into these from now on, all over. Any may be none; the first that is not gives the size. */
void kiln_gl_target(kiln_gl *gl, const kiln_gl_image *colors, size_t count, kiln_gl_image depth);
/* The same for one level of one layer or face of a texture. */
void kiln_gl_target_layer(kiln_gl *gl, GLenum attachment, GLuint texture, GLint level, GLint layer,
                          uint32_t size);
/* The same for some layers of an array, as that many colour images. */
void kiln_gl_target_layers(kiln_gl *gl, kiln_gl_image array, uint32_t first, uint32_t count);
void kiln_gl_clear(kiln_gl *gl, int index, float r, float g, float b, float a);
/* The first colour image, to these very bytes. */
void kiln_gl_clear_bytes(kiln_gl *gl, const uint8_t bytes[4]);
void kiln_gl_clear_depth(kiln_gl *gl);
void kiln_gl_bind(GLuint unit, GLuint texture, GLuint sampler);
/* Binds some of a buffer as a texture. */
void kiln_gl_bind_range(kiln_gl *gl, GLuint unit, GLenum format, GLuint buffer, kiln_range range);
/* Binds a block of the frame's stream. */
void kiln_gl_uniforms(kiln_gl *gl, GLuint block, size_t offset, size_t size);
GLuint kiln_gl_sampler(kiln_gl *gl, kiln_binding binding);

bool kiln_gl_use(kiln_gl *gl, kiln_program_key key);
/* The same, with the custom shader of this device id, or 0. */
bool kiln_gl_use_custom(kiln_gl *gl, kiln_program_key key, uint32_t shader);
/* NULL for none. */
void kiln_gl_scissor(kiln_gl *gl, const kiln_rect *only);
/* Runs the current program over the target, or a rectangle of it. */
void kiln_gl_fill(kiln_gl *gl, const kiln_rect *only);
/* The same, and adds what it gives to what is there. */
void kiln_gl_fill_adding(kiln_gl *gl, const kiln_rect *only);

#define KILN_WIDE_FORMAT GL_RGBA32UI /* of an image that has four sRGB pixels in each texel */
#define KILN_NO_IMAGE ((kiln_gl_image){ 0 })
#define KILN_BOOL(value) ((value) ? "true" : "false")
