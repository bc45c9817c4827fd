/* resolve.c: the HDR image with one sample a pixel, to return or for a client's effect to read. */
#include "passes.h"

static kiln_gl_image resolve(kiln_gl *gl, bool for_effect)
{
    const kiln_frame_view *view = gl->view;
    const kiln_post_program program = { "post/resolve.frag",
                                        for_effect ? "#define FOR_EFFECT true\n"
                                                   : "#define FOR_EFFECT false\n",
                                        .source = KILN_ATTACHED(gl, HDR) };
    const kiln_gl_image out = kiln_output_acquire(gl, KILN_OUTPUT_HDR);
    kiln_gl_target(gl, &out, 1, KILN_NO_IMAGE);
    if (!kiln_rect_is_whole(view->covered, view->width, view->height))
        kiln_gl_clear(gl, 0, 0, 0, 0, 0);
    if (program.source.texture && kiln_post_use(gl, program))
        kiln_gl_fill(gl, &view->covered);
    return out;
}

void kiln_run_resolve(kiln_gl *gl, const kiln_pass *pass)
{
    (void)pass;
    KILN_ATTACHED(gl, RESOLVED) = resolve(gl, false);
}

void kiln_run_effect(kiln_gl *gl, const kiln_pass *pass)
{
    const kiln_gl_image input = resolve(gl, true);
    kiln_gl_image *hdr = &KILN_ATTACHED(gl, HDR);
    kiln_pool_release(&gl->pool, *hdr);
    *hdr = kiln_gl_acquire(gl, input.shape);
    kiln_gl_target(gl, hdr, 1, KILN_NO_IMAGE);
    kiln_gl_uniforms(gl, KILN_VIEW_BLOCK, gl->view->uniforms, sizeof(kiln_view_uniforms));
    kiln_gl_uniforms(gl, KILN_PARAMS_BLOCK, pass->effect.params, sizeof(kiln_param_uniforms));
    glBindTextures(0, KILN_MAP_COUNT, NULL);
    kiln_gl_bind(0, input.texture, gl->linear);
    kiln_gl_bind(1, KILN_ATTACHED(gl, DEPTH).texture, gl->nearest);
    if (kiln_gl_use_custom(gl, (kiln_program_key){ .file = "post/effect.frag" }, pass->effect.shader))
        kiln_gl_fill(gl, NULL);
    kiln_pool_release(&gl->pool, input);
}
