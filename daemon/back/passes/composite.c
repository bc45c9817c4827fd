/* composite.c: a picture that is put together from viewports. It is premultiplied until it is finished. */
#include "passes.h"

enum { ORIGIN_UNIFORM = 0 };

void kiln_run_clear(kiln_gl *gl, const kiln_pass *pass)
{
    (void)pass;
    KILN_ATTACHED(gl, COLOR) = kiln_output_acquire(gl, KILN_OUTPUT_COLOR);
    kiln_gl_target(gl, &KILN_ATTACHED(gl, COLOR), 1, KILN_NO_IMAGE);
    kiln_gl_clear_bytes(gl, gl->view->background_bytes);
}

void kiln_run_composite(kiln_gl *gl, const kiln_pass *pass)
{
    const kiln_rect inside =
        kiln_rect_clip(pass->bounds, kiln_rect_of_size(gl->view->width, gl->view->height));
    const char *defines =
        pass->premultiplied ? "#define PREMULTIPLIED true\n" : "#define PREMULTIPLIED false\n";
    if (kiln_rect_is_empty(inside) ||
        !kiln_gl_use(gl, (kiln_program_key){ .file = "overlay/composite.frag", .defines = defines }))
        return;
    glUniform2i(ORIGIN_UNIFORM, pass->bounds.x0, pass->bounds.y0);
    kiln_gl_target(gl, &KILN_ATTACHED(gl, COLOR), 1, KILN_NO_IMAGE);
    kiln_gl_bind(0, KILN_ATTACHED(gl, VIEWPORT).texture, gl->nearest);
    glEnable(GL_BLEND);
    kiln_gl_fill(gl, &inside);
    glDisable(GL_BLEND);
}

void kiln_run_unpremultiply(kiln_gl *gl, const kiln_pass *pass)
{
    (void)pass;
    kiln_gl_target(gl, &KILN_ATTACHED(gl, COLOR), 1, KILN_NO_IMAGE);
    kiln_gl_bind(0, KILN_ATTACHED(gl, COLOR).texture, gl->nearest);
    glTextureBarrier(); /* each pixel reads only itself, which is then allowed */
    if (kiln_gl_use(gl, (kiln_program_key){ .file = "overlay/unpremultiply.frag" }))
        kiln_gl_fill(gl, NULL);
}
