#include "passes.h"

enum { BAND_PIXELS = 2 };

void kiln_run_outline(kiln_gl *gl, const kiln_pass *pass)
{
    const kiln_gl_image ids = kiln_output_acquire(gl, KILN_OUTPUT_IDS);
    kiln_data_draw(gl, &pass->draws, KILN_NO_IMAGE, ids, KILN_NO_IMAGE);
    kiln_gl_target(gl, kiln_gl_attachment(gl, kiln_only_attachment(pass->uses.writes)), 1, KILN_NO_IMAGE);
    kiln_gl_bind(0, ids.texture, gl->nearest);
    const kiln_rect inner = pass->bounds;
    glEnable(GL_FRAMEBUFFER_SRGB);
    if (kiln_gl_use(gl, (kiln_program_key){ .file = "post/outline.frag" }))
        kiln_gl_fill(gl, &(kiln_rect){ inner.x0 - BAND_PIXELS, inner.y0 - BAND_PIXELS, inner.x1 + BAND_PIXELS,
                                       inner.y1 + BAND_PIXELS });
    glDisable(GL_FRAMEBUFFER_SRGB);
    kiln_pool_release(&gl->pool, ids);
}
