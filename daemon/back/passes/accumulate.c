/* accumulate.c: the mean of several HDR images. */
#include "passes.h"

enum { WEIGHT_UNIFORM = 0 };

void kiln_run_accumulate(kiln_gl *gl, const kiln_pass *pass)
{
    kiln_gl_image *sum = &KILN_ATTACHED(gl, ACCUMULATED);
    const bool is_first = !sum->texture;
    if (is_first)
        *sum = kiln_output_acquire(gl, KILN_OUTPUT_HDR);
    kiln_gl_target(gl, sum, 1, KILN_NO_IMAGE);
    if (is_first)
        kiln_gl_clear(gl, 0, 0, 0, 0, 0);
    if (!KILN_ATTACHED(gl, HDR).texture ||
        !kiln_post_use(gl, (kiln_post_program){ "post/accumulate.frag", .source = KILN_ATTACHED(gl, HDR) }))
        return;
    glUniform1f(WEIGHT_UNIFORM, pass->weight);
    kiln_gl_fill_adding(gl, &gl->view->covered);
    kiln_watch_advanced(gl->watch);
}
