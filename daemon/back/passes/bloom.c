#include "passes.h"
#include "pyramid.h"

kiln_gl_image kiln_pass_bloom(kiln_gl *gl, const kiln_hdr *hdr)
{
    const kiln_frame_view *view = hdr->view;
    const kiln_settings *settings = &view->settings;
    const bool peaks_known = view->metered && !kiln_operators[settings->tone_operator].surrounds;
    if (!hdr->image.texture || settings->tone.bloom_strength == 0 || settings->debug_view ||
        !kiln_post_use(gl, hdr, "post/overflow.frag", true,
                       peaks_known ? "#define PEAKS_KNOWN true\n" : "#define PEAKS_KNOWN false\n"))
        return KILN_NO_IMAGE;

    const kiln_gl_image overflow = kiln_gl_acquire(gl, kiln_quarter_shape(view->width, view->height));
    const kiln_rect covered = kiln_quarter_rect(view->covered);
    kiln_gl_target(gl, &overflow, 1, KILN_NO_IMAGE);
    kiln_gl_clear(gl, 0, 0, 0, 0, 0);
    glBeginQuery(GL_ANY_SAMPLES_PASSED, gl->query);
    kiln_gl_fill(gl, &covered);
    glEndQuery(GL_ANY_SAMPLES_PASSED);

    /* The device itself skips the rest if nothing overflowed. */
    glBeginConditionalRender(gl->query, GL_QUERY_WAIT);
    const kiln_gl_image glow =
        kiln_pyramid_blur(gl, overflow, kiln_pyramid_depth(view, settings->tone.bloom_radius), true);
    glEndConditionalRender();
    kiln_pool_release(&gl->pool, overflow);
    return glow;
}
