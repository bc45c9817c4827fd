/* resolve.c: the HDR picture with one sample a pixel, to return or for a client's effect to read. */
#include "passes.h"

static kiln_gl_image resolve(kiln_gl *gl, const kiln_hdr *hdr, bool for_effect)
{
    const kiln_frame_view *view = hdr->view;
    const kiln_gl_image out =
        kiln_gl_acquire(gl, (kiln_image_shape){ GL_RGBA32F, view->width, .height = view->height });
    kiln_gl_target(gl, &out, 1, KILN_NO_IMAGE);
    if (!kiln_rect_is_whole(view->covered, view->width, view->height))
        kiln_gl_clear(gl, 0, 0, 0, 0, 0);
    if (hdr->image.texture &&
        kiln_post_use(gl, hdr, "post/resolve.frag", false,
                      for_effect ? "#define FOR_EFFECT true\n" : "#define FOR_EFFECT false\n"))
        kiln_gl_fill(gl, &view->covered);
    return out;
}

kiln_gl_image kiln_pass_resolve(kiln_gl *gl, const kiln_hdr *hdr)
{
    return resolve(gl, hdr, false);
}

void kiln_pass_effect(kiln_gl *gl, kiln_hdr *hdr, kiln_gl_image depth)
{
    const kiln_frame_view *view = hdr->view;
    const kiln_gl_image input = resolve(gl, hdr, true);
    if (!hdr->straight)
        kiln_pool_release(&gl->pool, hdr->image);
    hdr->image = kiln_gl_acquire(gl, input.shape);
    hdr->straight = hdr->listed = false;

    kiln_gl_target(gl, &hdr->image, 1, KILN_NO_IMAGE);
    kiln_gl_uniforms(gl, KILN_VIEW_BLOCK, view->scene.uniforms, sizeof(kiln_view_uniforms));
    kiln_gl_uniforms(gl, KILN_PARAMS_BLOCK, view->effect_params, sizeof(kiln_param_uniforms));
    glBindTextures(0, KILN_MAP_COUNT, NULL);
    kiln_gl_bind(0, input.texture, gl->linear);
    kiln_gl_bind(1, depth.texture, gl->nearest);
    if (kiln_gl_use(gl, (kiln_program_key){ .file = "post/effect.frag",
                                            .custom = kiln_object_get(gl, view->effect)->custom }))
        kiln_gl_fill(gl, NULL);
    kiln_pool_release(&gl->pool, input);
}
