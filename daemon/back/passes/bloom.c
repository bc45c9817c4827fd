#include "passes.h"
#include "pyramid.h"

/* There is no glow image if nothing was drawn. Otherwise gl->query says whether anything glows. */
void kiln_run_bloom(kiln_gl *gl, const kiln_pass *pass)
{
    (void)pass;
    const kiln_frame_view *view = gl->view;
    const kiln_settings *settings = &view->settings;
    const bool peaks_known =
        KILN_ATTACHED(gl, EXTREMES).texture && !kiln_operators[settings->tone_operator].surrounds;
    const kiln_post_program program = { "post/overflow.frag",
                                        peaks_known ? "#define PEAKS_KNOWN true\n"
                                                    : "#define PEAKS_KNOWN false\n",
                                        KILN_ATTACHED(gl, HDR), .with_operator = true };
    if (!program.source.texture || !kiln_post_use(gl, program))
        return;
    const kiln_gl_image overflow = kiln_gl_acquire(gl, kiln_quarter_shape(view->width, view->height));
    const kiln_rect covered = kiln_quarter_rect(view->covered);
    kiln_gl_target(gl, &overflow, 1, KILN_NO_IMAGE);
    kiln_gl_clear(gl, 0, 0, 0, 0, 0);
    glBeginQuery(GL_ANY_SAMPLES_PASSED, gl->query);
    kiln_gl_fill(gl, &covered);
    glEndQuery(GL_ANY_SAMPLES_PASSED);

    /* The device itself skips the rest if nothing overflowed. */
    glBeginConditionalRender(gl->query, GL_QUERY_WAIT);
    KILN_ATTACHED(gl, GLOW) =
        kiln_pyramid_blur(gl, overflow, kiln_pyramid_depth(view, settings->tone.bloom_radius), true);
    glEndConditionalRender();
    kiln_pool_release(&gl->pool, overflow);
}
