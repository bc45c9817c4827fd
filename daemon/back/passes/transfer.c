/* transfer.c: the passes that draw nothing, but bring an image into a view or take one out of it. */
#include "gl/in_flight.h"
#include "passes.h"

void kiln_run_image(kiln_gl *gl, const kiln_pass *pass)
{
    kiln_gl_image *hdr = &KILN_ATTACHED(gl, HDR);
    *hdr = kiln_object_get(gl, pass->image)->image;
    hdr->content = KILN_CLIENT_PIXELS;
    if (!hdr->texture)
        kiln_error_format(gl->error, KILN_ERR_MEMORY, "the device had no room for the view's image");
}

/* Copies an attachment to the view's target, where later views and frames can read it. */
void kiln_run_keep(kiln_gl *gl, const kiln_pass *pass)
{
    const kiln_attachment attachment = kiln_only_attachment(pass->uses.reads);
    const kiln_gl_image image = *kiln_gl_attachment(gl, attachment);
    const uint32_t width = image.shape.width, height = image.shape.height;
    kiln_object *target = kiln_object_get(gl, gl->view->target);
    kiln_gl_image *kept = kiln_object_kept(target, attachment);
    if (kept && (kept->shape.width != width || kept->shape.height != height ||
                 kept->shape.format != image.shape.format)) {
        glDeleteTextures(1, &kept->texture);
        *kept = kiln_gl_image_create(image.shape);
    }
    if (!kept || !kept->texture) {
        kiln_error_format(gl->error, KILN_ERR_MEMORY, "the device has no room to keep an image of %ux%u",
                          width, height);
        return;
    }
    glCopyImageSubData(image.texture, GL_TEXTURE_2D, 0, 0, 0, 0, kept->texture, GL_TEXTURE_2D, 0, 0, 0, 0,
                       (GLsizei)width, (GLsizei)height, 1);
    if (kept == &target->image)
        target->stale = kiln_rect_of_size(width, height);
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
    kiln_in_flight_return_stats(gl->in_flight, gl, kiln_object_get(gl, gl->view->target)->eye);
}
