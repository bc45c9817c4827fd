#include "gl/draw.h"
#include "passes.h"

enum { MANY_TEXELS = 1 << 24 };

kiln_gl_image kiln_pass_shadows(kiln_gl *gl, const kiln_frame_view *view)
{
    if (!view->shadow_count)
        return KILN_NO_IMAGE;
    /* In steps, so that lights coming into view do not each need a new image. */
    const uint32_t size = view->settings.shadow_size,
                   layers = view->shadow_count == 1 ? 1 : (view->shadow_count + 3) / 4 * 4;
    const kiln_gl_image maps =
        kiln_gl_acquire(gl, (kiln_image_shape){ GL_DEPTH_COMPONENT32F, size, size, .layers = layers });
    for (uint32_t i = 0; maps.texture && i < view->shadow_count; i++) {
        const kiln_pass *pass = &gl->frame->shadows.items[view->first_shadow + i];
        kiln_gl_target_layer(gl, GL_DEPTH_ATTACHMENT, maps.texture, 0, (GLint)i, size);
        kiln_gl_clear_depth(gl);
        kiln_draws_begin(gl, pass);
        kiln_draws_issue(gl, pass, 0, pass->count);
        kiln_draws_end();
        /* llvmpipe keeps what a pass used until as many are queued again, which may be never. */
        if (gl->device.software && (uint64_t)size * size * layers >= MANY_TEXELS)
            glFinish();
    }
    return maps;
}
