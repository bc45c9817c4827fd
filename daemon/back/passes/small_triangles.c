/* small_triangles.c: has daemon/soft/ rasterise a view's small triangles, and shades the pixels that show. */
#include "gl/draw.h"
#include "gl/driver_lock.h"
#include "gl/in_flight.h"
#include "passes.h"

static bool rasterise(kiln_gl *gl, const kiln_pass *pass)
{
    kiln_driver_unlock();
    const size_t bytes = kiln_rasteriser_run(gl->rasteriser, gl->frame, pass);
    kiln_driver_lock();
    if (bytes)
        gl->visibility_memory = kiln_in_flight_map(gl->in_flight, gl, bytes);
    else
        kiln_error_format(gl->error, KILN_ERR_MEMORY, "there is no memory to rasterise the view");
    if (gl->error->code)
        return false;
    kiln_driver_unlock();
    gl->visibility = kiln_rasteriser_write(gl->rasteriser, gl->visibility_memory->bytes);
    kiln_driver_lock();
    return true;
}

/* It leaves the buffer's slots and uniforms bound, for the passes that read its pixels. */
void kiln_run_small_triangles(kiln_gl *gl, const kiln_pass *pass)
{
    if (!rasterise(gl, pass))
        return;
    const kiln_visibility_buffer *buffer = &gl->visibility;
    const GLuint memory = gl->visibility_memory->name;
    kiln_lighting_bind(gl, &pass->draws);
    kiln_gl_image *shaded = &KILN_ATTACHED(gl, HDR);
    *shaded = kiln_gl_acquire(gl, (kiln_image_shape){ GL_RGBA16F, buffer->width, .height = buffer->height });
    shaded->content = KILN_SHADED_PIXELS;
    kiln_gl_target(gl, shaded, 1, KILN_NO_IMAGE);
    kiln_gl_uniforms(gl, KILN_VIEW_BLOCK, pass->draws.uniforms, sizeof(kiln_view_uniforms));
    kiln_gl_bind_range(gl, KILN_VISIBLE_PIXELS_UNIT, GL_RGBA32UI, memory, buffer->pixels);
    kiln_gl_bind_range(gl, KILN_SLOTS_UNIT, gl->view->samples > 1 ? GL_RGBA32UI : GL_R32UI, memory,
                       buffer->slots);
    for (uint32_t i = 0; i < pass->draws.count; i++) {
        const kiln_visible_draw *visible = &buffer->draws[i];
        glBindBufferRange(GL_UNIFORM_BUFFER, KILN_VISIBILITY_BLOCK, memory, (GLintptr)visible->uniforms,
                          sizeof(kiln_visibility_uniforms));
        const kiln_rect texels = gl->frame->compile_only ? kiln_rect_of_size(1, 1) : visible->texels;
        if (!kiln_rect_is_empty(texels) &&
            kiln_draw_prepare(gl, &gl->frame->draws.items[pass->draws.first + i]))
            kiln_gl_fill(gl, &texels);
    }
}

void kiln_visibility_scatter(kiln_gl *gl, kiln_gl_image shaded)
{
    kiln_gl_bind_range(gl, KILN_VISIBLE_PIXELS_UNIT, GL_R32F, gl->visibility_memory->name,
                       gl->visibility.depths);
    if (kiln_post_use(gl, (kiln_post_program){ "soft/scatter.frag", .source = shaded }))
        kiln_gl_fill(gl, &gl->visibility.rect);
}
