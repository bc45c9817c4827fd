#include "passes.h"

enum { BAND_PIXELS = 2 };

void kiln_pass_outline(kiln_gl *gl, const kiln_frame_view *view, kiln_gl_image picture)
{
    if (!view->outline.count || !picture.texture)
        return;
    kiln_gl_image data[KILN_DATA_IMAGES];
    kiln_pass_data(gl, view, &view->outline, KILN_OUTPUT_IDS, data);
    kiln_gl_target(gl, &picture, 1, KILN_NO_IMAGE);
    kiln_gl_bind(0, data[KILN_DATA_IDS].texture, gl->nearest);
    const kiln_rect inner = view->outlined;
    glEnable(GL_FRAMEBUFFER_SRGB);
    if (kiln_gl_use(gl, (kiln_program_key){ .file = "post/outline.frag" }))
        kiln_gl_fill(gl, &(kiln_rect){ inner.x0 - BAND_PIXELS, inner.y0 - BAND_PIXELS, inner.x1 + BAND_PIXELS,
                                       inner.y1 + BAND_PIXELS });
    glDisable(GL_FRAMEBUFFER_SRGB);
    kiln_pool_release(&gl->pool, data[KILN_DATA_IDS]);
}
