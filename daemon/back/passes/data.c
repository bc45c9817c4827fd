#include "format.h"
#include "gl/draw.h"
#include "passes.h"

void kiln_pass_data(kiln_gl *gl, const kiln_frame_view *view, const kiln_pass *pass, uint32_t outputs,
                    kiln_gl_image out[KILN_DATA_IMAGES])
{
    for (size_t i = 0; i < KILN_DATA_IMAGES; i++) {
        const uint32_t output = KILN_OUTPUT_DEPTH << i;
        const kiln_image_shape shape = { kiln_gl_format_of(kiln_output_format(output)).stored, view->width,
                                         .height = view->height };
        out[i] = outputs & output ? kiln_gl_acquire(gl, shape) : KILN_NO_IMAGE;
    }
    const kiln_gl_image depth = kiln_gl_acquire(
        gl, (kiln_image_shape){ GL_DEPTH_COMPONENT32F, view->width, view->height, .samples = 1 });
    kiln_gl_target(gl, out, KILN_DATA_IMAGES, depth);
    kiln_gl_clear(gl, KILN_DATA_DEPTH, 0, 0, 0, 0);
    glClearNamedFramebufferuiv(gl->framebuffer, GL_COLOR, KILN_DATA_IDS, (GLuint[4]){ 0 });
    kiln_gl_clear(gl, KILN_DATA_NORMALS, 0, 0, 0, 0);
    kiln_gl_clear_depth(gl);
    kiln_draws_begin(gl, pass);
    kiln_draws_issue(gl, pass, 0, pass->count);
    kiln_draws_end();
    kiln_pool_release(&gl->pool, depth);
}
