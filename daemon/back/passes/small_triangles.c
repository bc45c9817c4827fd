/* small_triangles.c: lists the pixels of a view's fine things, shades them, and puts them in their places. */
#include "gl/draw.h"
#include "passes.h"

#include <string.h>

/* The front end has left room in the stream for what is known only now. */
static void complete_uniforms(kiln_gl *gl, const kiln_frame_view *view)
{
    const kiln_list *list = &gl->visibility.list;
    kiln_post_uniforms *post = (kiln_post_uniforms *)(gl->stream_bytes + view->post_uniforms);
    post->list_shift = (int32_t)list->shift;
    memcpy(post->list_rect, &view->list.rect, sizeof post->list_rect);
    post->list_texel[0] = 1 / (float)(1U << list->shift);
    post->list_texel[1] = 1 / (float)list->height;
    for (uint32_t i = 0; i < view->list.pass.count; i++) {
        const kiln_draw *draw = &gl->frame->draws.items[view->list.pass.first + i];
        ((kiln_world_uniforms *)(gl->stream_bytes + draw->place))->list = gl->visibility.runs.items[i].place;
    }
}

kiln_gl_image kiln_pass_list(kiln_gl *gl, const kiln_frame_view *view)
{
    const kiln_list *list = &gl->visibility.list;
    if (gl->error->code)
        return KILN_NO_IMAGE;
    complete_uniforms(gl, view);
    const kiln_gl_image shaded =
        kiln_gl_acquire(gl, (kiln_image_shape){ GL_RGBA16F, 1U << list->shift, .height = list->height });
    kiln_gl_target(gl, &shaded, 1, KILN_NO_IMAGE);
    kiln_gl_uniforms(gl, KILN_VIEW_BLOCK, view->scene.uniforms, sizeof(kiln_view_uniforms));
    kiln_gl_bind_range(gl, KILN_LIST_UNIT, GL_RGBA32UI, gl->list_buffer, list->pixels);
    kiln_gl_bind_range(gl, KILN_SLOTS_UNIT, view->samples > 1 ? GL_RGBA32UI : GL_R32UI, gl->list_buffer,
                       list->slots);
    for (uint32_t i = 0; i < view->list.pass.count; i++) {
        const kiln_list_run *run = &gl->visibility.runs.items[i];
        const int32_t top = run->place.first_row;
        if (run->rows && kiln_draw_prepare(gl, &gl->frame->draws.items[view->list.pass.first + i]))
            kiln_gl_fill(gl, &(kiln_rect){ 0, top, 1 << list->shift, top + (int32_t)run->rows });
    }
    return shaded;
}

void kiln_pass_spread(kiln_gl *gl, const kiln_frame_view *view, kiln_gl_image shaded)
{
    kiln_gl_bind_range(gl, KILN_LIST_UNIT, GL_R32F, gl->list_buffer, gl->visibility.list.depths);
    if (kiln_post_use(gl, &(kiln_hdr){ view, shaded, .listed = true }, "post/scatter.frag", false, ""))
        kiln_gl_fill(gl, &view->list.rect);
}
