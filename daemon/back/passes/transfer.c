/* transfer.c: the passes that draw nothing, but bring an image into a view or take one out of it. */
#include "gl/in_flight.h"
#include "passes.h"

#include <string.h>

void kiln_run_image(kiln_gl *gl, const kiln_pass *pass)
{
    kiln_gl_image *hdr = &KILN_ATTACHED(gl, HDR);
    *hdr = kiln_object_get(gl, pass->image)->image;
    hdr->content = KILN_CLIENT_PIXELS;
    if (!hdr->texture)
        kiln_error_format(gl->error, KILN_ERR_MEMORY, "the device had no room for the view's image");
}

/* An 8-bit sRGB scene becomes the picture. */
void kiln_run_no_tone_map(kiln_gl *gl, const kiln_pass *pass)
{
    (void)pass;
    KILN_ATTACHED(gl, COLOR) = KILN_ATTACHED(gl, HDR);
    KILN_ATTACHED(gl, HDR) = KILN_NO_IMAGE;
}

/* Copies an attachment to the view's target, where later views and frames can read it. If the view has no
 * such image, the target keeps none either. */
void kiln_run_keep(kiln_gl *gl, const kiln_pass *pass)
{
    const kiln_attachment attachment = kiln_only_attachment(pass->uses.reads);
    const kiln_gl_image image = *kiln_gl_attachment(gl, attachment);
    const kiln_image_shape shape = image.shape;
    const bool is_picture =
        attachment == KILN_ATTACHMENT_COLOR && kiln_object_get(gl, gl->view->target)->image.texture;
    kiln_object *target = is_picture ? kiln_object_edit(gl, gl->view->target) : NULL;
    if (is_picture && !target)
        return;
    kiln_gl_image *kept = is_picture ? &target->image : kiln_kept_image(gl, attachment);
    if (!is_picture && memcmp(&kept->shape, &shape, sizeof shape) != 0) {
        glDeleteTextures(1, &kept->texture);
        *kept = image.texture ? kiln_gl_image_create(shape) : KILN_NO_IMAGE;
    }
    if (!image.texture)
        return;
    if (!kept->texture) {
        kiln_error_format(gl->error, KILN_ERR_MEMORY, "the device has no room to keep an image of %ux%u",
                          shape.width, shape.height);
        return;
    }
    kiln_loops_save_image(gl, *kept);
    kiln_gl_copy_levels(image, *kept);
    if (is_picture) {
        gl->has_stale_textures = true;
        pthread_mutex_lock(&target->lock);
        target->stale = kiln_rect_of_size(shape.width, shape.height);
        pthread_mutex_unlock(&target->lock);
    }
}

/* It must be the attachment's last use. */
void kiln_run_read_back(kiln_gl *gl, const kiln_pass *pass)
{
    kiln_gl_image *image = kiln_gl_attachment(gl, kiln_only_attachment(pass->uses.reads));
    kiln_in_flight_return_image(gl->in_flight, gl, pass->output, *image);
    *image = KILN_NO_IMAGE;
}

void kiln_run_read_stats(kiln_gl *gl, const kiln_pass *pass)
{
    (void)pass;
    kiln_in_flight_return_stats(gl->in_flight, gl, gl->target->eyes);
}
