/* passes.h: running a frame's passes. daemon/frame/pass.h lists their kinds.
 *
 * A pass finds its view in gl->view and its images with KILN_ATTACHED. To write an attachment that has no
 * image yet, it puts one there from kiln_gl_acquire. To replace one, it releases the old image itself. */
#pragma once

#include "gl/object.h"

#define KILN_DECLARE_PASS(kind, name, ...) void kiln_run_##name(kiln_gl *gl, const kiln_pass *pass);
KILN_PASSES(KILN_DECLARE_PASS)

/* Runs all those of gl->frame, or stops at the first that fails. */
void kiln_passes_run(kiln_gl *gl);

/* ---- What passes share ---- */

/* Binds what lit surfaces read, beside their materials. This changes the framebuffer. */
void kiln_lighting_bind(kiln_gl *gl, const kiln_draw_list *draws);
/* Binds what shaders/rays/trace.glsl reads. */
void kiln_rays_bind(kiln_gl *gl, const kiln_pass *pass);
/* Puts the shaded pixels of the view's visibility buffer into the current target, with their depths. */
void kiln_visibility_scatter(kiln_gl *gl, kiln_gl_image shaded);
/* Draws depth, ids and normals into those of the images that are not none. */
void kiln_data_draw(kiln_gl *gl, const kiln_draw_list *draws, kiln_gl_image depth, kiln_gl_image ids,
                    kiln_gl_image normals);
/* An image of the view's size for one of its outputs, from the pool. */
kiln_gl_image kiln_output_acquire(kiln_gl *gl, kiln_output output);

/* A program that includes shaders/post/common.glsl. */
typedef struct {
    const char *file, *defines; /* the second may be NULL */
    kiln_gl_image source;       /* what post/source.glsl reads */
    bool with_operator;         /* it includes post/operator.glsl */
    bool packed;                /* it reads a visibility buffer's shaded pixels as if they were a picture */
} kiln_post_program;

/* Makes the program current, and binds its source, the view's uniforms and what the meter has made. */
bool kiln_post_use(kiln_gl *gl, kiln_post_program program);
/* The shape of an image with a texel for each 4x4 block, and the texels that hold what is covered. */
kiln_image_shape kiln_quarter_shape(uint32_t width, uint32_t height);
kiln_rect kiln_quarter_rect(kiln_rect covered);
