#include "gl/draw.h"
#include "passes.h"

enum { MANY_TEXELS = 1 << 24 };

void kiln_run_shadow(kiln_gl *gl, const kiln_pass *pass)
{
    const kiln_frame_attachment *array =
        &gl->frame->attachments.items[gl->view->attachments[KILN_ATTACHMENT_SHADOW_MAPS] - 1];
    /* In steps, so that lights coming into view do not each need a new image. */
    const uint32_t side = array->side, layers = array->layers == 1 ? 1 : (array->layers + 3) / 4 * 4;
    kiln_gl_image *maps = &KILN_ATTACHED(gl, SHADOW_MAPS);
    if (!maps->texture)
        *maps =
            kiln_gl_acquire(gl, (kiln_image_shape){ GL_DEPTH_COMPONENT32F, side, side, .layers = layers });
    if (!maps->texture)
        return;
    kiln_gl_target_layer(gl, GL_DEPTH_ATTACHMENT, maps->texture, 0, (GLint)pass->layer, side);
    kiln_gl_clear_depth(gl);
    kiln_draws_run(gl, &pass->draws);
    /* llvmpipe keeps what a pass used until as many are queued again, which may be never. */
    if (gl->device.software && (uint64_t)side * side * layers >= MANY_TEXELS)
        glFinish();
}
