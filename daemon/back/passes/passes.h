/* passes.h: the steps from a view's draws to its pictures, one file each, in the order that they run.
 * The images that they return come from the pool, and the caller gives them back. */
#pragma once

#include "gl/object.h"

/* The HDR picture that the passes after the scene read. Only view->covered is drawn, and it has no image
 * at all if that is empty. */
typedef struct {
    const kiln_frame_view *view;
    kiln_gl_image image;
    bool straight;         /* a client's image, which is not from the pool; a scene is premultiplied */
    bool listed;           /* the image is the view's list of pixels, whose slots are bound */
    bool packed;           /* it is that list, but is to be read as a picture */
    kiln_gl_image sums[2]; /* the meter's first step, if it has run */
    kiln_gl_image surrounds[KILN_SURROUNDS];
} kiln_hdr;

enum { KILN_DATA_DEPTH, KILN_DATA_IDS, KILN_DATA_NORMALS, KILN_DATA_IMAGES };

/* For every pass that follows: a custom shader may read them in any. */
void kiln_lights_bind(kiln_gl *gl, const kiln_frame_view *view);
kiln_gl_image kiln_pass_shadows(kiln_gl *gl, const kiln_frame_view *view);
/* Of the list that kiln_in_flight_list has written. */
kiln_gl_image kiln_pass_list(kiln_gl *gl, const kiln_frame_view *view);
/* Into the current target, with the depth test on. */
void kiln_pass_spread(kiln_gl *gl, const kiln_frame_view *view, kiln_gl_image shaded);
/* With those two. `beyond` is what its portal shows. */
kiln_gl_image kiln_pass_scene(kiln_gl *gl, const kiln_frame_view *view, kiln_gl_image shadows,
                              kiln_gl_image beyond);
/* Makes those of the images that `outputs` names. */
void kiln_pass_data(kiln_gl *gl, const kiln_frame_view *view, const kiln_pass *pass, uint32_t outputs,
                    kiln_gl_image out[KILN_DATA_IMAGES]);
/* Replaces the picture. */
void kiln_pass_effect(kiln_gl *gl, kiln_hdr *hdr, kiln_gl_image depth);
/* The picture as it is returned. */
kiln_gl_image kiln_pass_resolve(kiln_gl *gl, const kiln_hdr *hdr);
/* Measures the picture, adapts the target's eye, and blurs the surrounds that its operator reads. */
void kiln_pass_meter(kiln_gl *gl, kiln_hdr *hdr);
/* None if there can be no glow. Otherwise gl->query says whether there is any. */
kiln_gl_image kiln_pass_bloom(kiln_gl *gl, const kiln_hdr *hdr);
/* `output` is KILN_OUTPUT_COLOR or KILN_OUTPUT_DISPLAY. An image that is only to be read back may be wide. */
kiln_gl_image kiln_pass_finish(kiln_gl *gl, const kiln_hdr *hdr, kiln_gl_image glow, kiln_output output);
/* Draws onto a finished picture. kiln_pass_finish ends with it. */
void kiln_pass_overlay(kiln_gl *gl, const kiln_frame_view *view, kiln_gl_image picture);

/* Over the finished picture. */
void kiln_pass_outline(kiln_gl *gl, const kiln_frame_view *view, kiln_gl_image picture);

/* Makes current a program that may read the picture and run its operator, and binds what those read. */
bool kiln_post_use(kiln_gl *gl, const kiln_hdr *hdr, const char *file, bool with_operator,
                   const char *defines);
/* The shape of an image with a texel for each 4x4 block, and the texels that hold what is covered. */
kiln_image_shape kiln_quarter_shape(uint32_t width, uint32_t height);
kiln_rect kiln_quarter_rect(kiln_rect covered);
