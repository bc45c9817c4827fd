/* pass_list.c: shades the pixels that the front end has rasterised, and puts them in their places. */
#include "draw.h"
#include "passes.h"

kiln_gl_image kiln_pass_list(kiln_gl *gl, const kiln_frame_view *view)
{
    const kiln_listing *list = &view->list;
    const kiln_gl_image shaded =
        kiln_gl_take(gl, (kiln_image_shape){ GL_RGBA16F, 1U << list->shift, .height = list->height });
    kiln_gl_target(gl, &shaded, 1, KILN_NO_IMAGE);
    kiln_gl_uniforms(gl, KILN_VIEW_BLOCK, view->scene.uniforms, sizeof(kiln_view_uniforms));
    kiln_gl_bind_range(gl, KILN_LIST_UNIT, GL_RGBA32UI, list->pixels);
    kiln_gl_bind_range(gl, KILN_SLOTS_UNIT, view->samples > 1 ? GL_RGBA32UI : GL_R32UI, list->slots);
    for (uint32_t i = 0; i < list->pass.count; i++) {
        const kiln_draw *draw = KILN_AT(kiln_draw, &gl->frame->draws, list->pass.first + i);
        if (kiln_draw_prepare(gl, draw))
            kiln_gl_fill(gl, &(kiln_rect){ 0, (int32_t)draw->first_row, 1 << list->shift,
                                           (int32_t)(draw->first_row + draw->row_count) });
    }
    return shaded;
}

void kiln_pass_spread(kiln_gl *gl, const kiln_frame_view *view, kiln_gl_image shaded)
{
    kiln_gl_bind_range(gl, KILN_LIST_UNIT, GL_R32F, view->list.depths);
    if (kiln_post_use(gl, &(kiln_hdr){ view, shaded, .listed = true }, "post/spread.frag", false, ""))
        kiln_gl_fill(gl, &view->list.rect);
}
