/* data.c: depth, ids and normals. */
#include "gl/draw.h"
#include "gl/driver_lock.h"
#include "gl/in_flight.h"
#include "passes.h"

void kiln_data_draw(kiln_gl *gl, const kiln_draw_list *draws, kiln_gl_image depth, kiln_gl_image ids,
                    kiln_gl_image normals)
{
    const kiln_gl_image depth_buffer = kiln_gl_acquire(
        gl, (kiln_image_shape){ GL_DEPTH_COMPONENT32F, gl->view->width, gl->view->height, .samples = 1 });
    kiln_gl_target(gl, (kiln_gl_image[]){ depth, ids, normals }, 3, depth_buffer);
    kiln_gl_clear(gl, 0, 0, 0, 0, 0);
    glClearNamedFramebufferuiv(gl->framebuffer, GL_COLOR, 1, (GLuint[4]){ 0 });
    kiln_gl_clear(gl, 2, 0, 0, 0, 0);
    kiln_gl_clear_depth(gl);
    kiln_draws_run(gl, draws);
    kiln_pool_release(&gl->pool, depth_buffer);
}

void kiln_run_data(kiln_gl *gl, const kiln_pass *pass)
{
    if (pass->uses.writes & KILN_A(DEPTH))
        KILN_ATTACHED(gl, DEPTH) = kiln_output_acquire(gl, KILN_OUTPUT_DEPTH);
    if (pass->uses.writes & KILN_A(IDS))
        KILN_ATTACHED(gl, IDS) = kiln_output_acquire(gl, KILN_OUTPUT_IDS);
    if (pass->uses.writes & KILN_A(NORMALS))
        KILN_ATTACHED(gl, NORMALS) = kiln_output_acquire(gl, KILN_OUTPUT_NORMALS);
    kiln_data_draw(gl, &pass->draws, KILN_ATTACHED(gl, DEPTH), KILN_ATTACHED(gl, IDS),
                   KILN_ATTACHED(gl, NORMALS));
}

void kiln_run_read_raster(kiln_gl *gl, const kiln_pass *pass)
{
    kiln_gl_image *drawn[] = { &KILN_ATTACHED(gl, DEPTH), &KILN_ATTACHED(gl, IDS),
                               &KILN_ATTACHED(gl, NORMALS) };
    const kiln_data_images out = kiln_in_flight_return_data(gl->in_flight, gl, pass->raster.outputs, drawn);
    glFlush(); /* so that the driver works meanwhile */
    kiln_driver_unlock();
    if (!gl->error->code && !kiln_rasteriser_read_data(gl->rasteriser, gl->frame, pass, out))
        kiln_error_format(gl->error, KILN_ERR_MEMORY, "there is no memory to rasterise the view");
    kiln_driver_lock();
}
