/* object.h: resources on the device, and the ops that make and change them. */
#pragma once

#include "gl.h"

enum { KILN_EYE_BYTES = KILN_STREAM_ALIGNMENT }; /* room for an Eye of shaders/post/operator.glsl */

typedef struct {
    GLuint radiance, irradiance; /* cube maps */
} kiln_filtered_sky;

/* Each kind uses a few of these. What could not be made stays 0. */
typedef struct kiln_object {
    bool live;
    GLuint buffers[KILN_MESH_BUFFERS];
    kiln_gl_image image;              /* a texture; a sampled target's picture; an environment's panorama */
    uint32_t format;                  /* the kiln_format that a texture's pixels come in */
    kiln_rect stale;                  /* where its mipmaps are out of date */
    kiln_filtered_sky whole, sunless; /* an environment's; the second is made when first needed */
    kiln_sun sun;
    GLuint eyes; /* a target's */
    /* A target's images from earlier frames, by attachment, but for its picture. */
    KILN_ARRAY(kiln_gl_image) kept;
    kiln_custom *custom;
} kiln_object;

typedef struct {
    GLenum stored, layout, type;
} kiln_gl_format;

kiln_gl_format kiln_gl_format_of(uint32_t format);

void kiln_object_apply(kiln_gl *gl, const kiln_op *op);

void kiln_object_delete(kiln_gl *gl, uint32_t id);
/* One that is all zeros, for an id that has no object. */
kiln_object *kiln_object_get(kiln_gl *gl, uint32_t id);
/* What a target has kept of an attachment, which is none until a KILN_PASS_KEEP. NULL if memory runs out. */
kiln_gl_image *kiln_object_kept(kiln_object *target, kiln_attachment attachment);
/* Binds the current view's eye. */
void kiln_eye_bind(kiln_gl *gl, GLenum kind, GLuint block);
/* Brings its mipmaps up to date. This changes the framebuffer, so it comes between passes. */
void kiln_object_refresh(kiln_gl *gl, kiln_object *object);
