#include "passes.h"
#include "format.h"
#include "gl/in_flight.h"

#include <assert.h>

static void refresh_textures(kiln_gl *gl)
{
    kiln_array_for_each(const kiln_frame_material, material, &gl->frame->materials)
        for (uint32_t maps = material->maps; maps; maps &= maps - 1)
            kiln_object_refresh(gl, kiln_object_get(gl, material->bindings[__builtin_ctz(maps)].id));
}

/* An earlier view may have drawn one of the textures. A custom shader may read the lights in any pass. */
static void begin_view(kiln_gl *gl, const kiln_frame_view *view)
{
    /* A step of a view, such as one of many passes, returns no image from its visibility buffer. */
    if (gl->visibility_memory && gl->view->is_step)
        kiln_in_flight_unmap(gl->in_flight);
    kiln_in_flight_make_room(gl->in_flight, gl);
    gl->visibility_memory = NULL;
    gl->view = view;
    gl->pool.user = view->target;
    if (!(gl->target = kiln_object_get(gl, view->target)->target))
        kiln_error_format(gl->error, KILN_ERR_MEMORY, "the device had no room for the view's target");
    if (gl->has_stale_textures)
        refresh_textures(gl);
    gl->has_stale_textures = false;

    kiln_gl_bind_range(gl, KILN_LIGHTS_UNIT, GL_RGBA32F, gl->stream, view->lights);
    kiln_gl_bind_range(gl, KILN_CELLS_UNIT, GL_R32UI, gl->stream, view->cells);
}

static void release(kiln_gl *gl, kiln_gl_image *image)
{
    if (image->texture)
        kiln_pool_release(&gl->pool, *image);
    *image = KILN_NO_IMAGE;
}

static void run_pass(kiln_gl *gl, uint32_t index)
{
#define RUNNER(kind, name, ...) kiln_run_##name,
    static void (*const runners[])(kiln_gl *, const kiln_pass *) = { KILN_PASSES(RUNNER) };
    const kiln_pass *pass = &gl->frame->passes.items[index];
    if (!(pass->uses.writes & KILN_A(HDR) && kiln_rect_is_empty(gl->view->covered)))
        runners[pass->kind](gl, pass);
    assert(!gl->attachments.items[0].texture && "the pass writes an attachment that it does not declare");
    for (uint32_t used = kiln_pass_attachments(pass); used; used &= used - 1) {
        const uint32_t id = gl->view->attachments[__builtin_ctz(used)];
        if (id && gl->frame->attachments.items[id - 1].last_pass == index)
            release(gl, &gl->attachments.items[id]);
    }
}

void kiln_passes_run(kiln_gl *gl)
{
    const kiln_frame *frame = gl->frame;
    kiln_array_clear(&gl->attachments);
    if (!kiln_array_resize(&gl->attachments, frame->attachments.count + 1))
        kiln_error_format(gl->error, KILN_ERR_MEMORY, "out of memory");
    gl->view = NULL;
    gl->has_stale_textures = true;

    gl->visibility_memory = NULL;
    for (uint32_t i = 0; i < frame->passes.count && !gl->error->code; i++) {
        const kiln_pass *pass = &frame->passes.items[i];
        if (gl->view != &frame->views.items[pass->view])
            begin_view(gl, &frame->views.items[pass->view]);
        kiln_timers_begin_pass(&gl->in_flight->timers, gl, pass);
        if (!pass->draws.count && pass->kind != KILN_PASS_OPAQUE && !gl->view->settings.timers)
            kiln_pieces_pause(&gl->pieces);

        if (gl->error->code)
            break;
        run_pass(gl, i);
        frame->drawing->passes_run = i + 1;
    }
    kiln_timers_end(&gl->in_flight->timers, gl);
    kiln_array_for_each(kiln_gl_image, image, &gl->attachments)
        release(gl, image);
}

kiln_gl_image kiln_output_acquire(kiln_gl *gl, kiln_output output)
{
    return kiln_gl_acquire(gl, (kiln_image_shape){ kiln_gl_format_of(kiln_output_format(output)).stored,
                                                   gl->view->width, .height = gl->view->height });
}
