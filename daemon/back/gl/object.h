/* object.h: resources on the device, and the ops that make and change them. */
#pragma once

#include "versions.h"

enum { KILN_EYE_BYTES = KILN_STREAM_ALIGNMENT }; /* room for an Eye of shaders/post/operator.glsl */

typedef struct {
    GLenum stored, layout, type;
} kiln_gl_format;

kiln_gl_format kiln_gl_format_of(uint32_t format);

void kiln_object_apply(kiln_gl *gl, const kiln_frame *frame, const kiln_op *op);
/* What the current view's target has kept of an attachment, which is none until a KILN_PASS_KEEP. */
kiln_gl_image *kiln_kept_image(kiln_gl *gl, kiln_attachment attachment);
/* Binds the current view's eye. */
void kiln_eye_bind(kiln_gl *gl, GLenum kind, GLuint block);
/* Brings its mipmaps up to date. This changes the framebuffer, so it comes between passes. */
void kiln_object_refresh(kiln_gl *gl, kiln_object *object);
/* After a texture's write: a new one's mipmaps are made while its client decodes the next, and not in the
 * first frame. */
void kiln_object_refresh_on_arrival(kiln_gl *gl, const kiln_op *op);
