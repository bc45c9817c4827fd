#include "passes.h"
#include "pyramid.h"

enum { MOST_SUMS_LEFT = 256 }; /* for the one invocation that finishes the sum */

#define NO_EXTREME (-131008.0F) /* as in NO_SUMS */
#define FINE_RADIUS (1.0F / 32)

static void take_sums(kiln_gl *gl, uint32_t width, uint32_t height, kiln_gl_image out[2])
{
    out[0] = kiln_gl_acquire(gl, kiln_quarter_shape(width, height));
    out[1] = kiln_gl_acquire(gl, out[0].shape);
    kiln_gl_target(gl, out, 2, KILN_NO_IMAGE);
}

static void sum_blocks(kiln_gl *gl, kiln_hdr *hdr)
{
    const kiln_frame_view *view = hdr->view;
    const kiln_rect covered = kiln_quarter_rect(view->covered);
    const bool ready = hdr->image.texture && kiln_post_use(gl, hdr, "post/meter.frag", false, "");
    take_sums(gl, view->width, view->height, hdr->sums);
    if (!kiln_rect_is_whole(view->covered, view->width, view->height)) {
        kiln_gl_clear(gl, 0, 0, 0, 0, 0);
        kiln_gl_clear(gl, 1, NO_EXTREME, NO_EXTREME, NO_EXTREME, NO_EXTREME);
    }
    if (ready)
        kiln_gl_fill(gl, &covered);
}

static void give_sums(kiln_gl *gl, const kiln_hdr *step, const kiln_hdr *first)
{
    for (size_t i = 0; i < 2 && step->sums[i].texture != first->sums[i].texture; i++)
        kiln_pool_release(&gl->pool, step->sums[i]);
}

void kiln_pass_meter(kiln_gl *gl, kiln_hdr *hdr)
{
    sum_blocks(gl, hdr);
    kiln_hdr step = { hdr->view, .sums = { hdr->sums[0], hdr->sums[1] } };
    while (step.sums[0].shape.width * step.sums[0].shape.height > MOST_SUMS_LEFT &&
           kiln_post_use(gl, &step, "post/reduce.frag", false, "")) {
        const kiln_hdr finer = step;
        take_sums(gl, finer.sums[0].shape.width, finer.sums[0].shape.height, step.sums);
        kiln_gl_fill(gl, NULL);
        give_sums(gl, &finer, hdr);
    }
    if (kiln_post_use(gl, &step, "post/adapt.comp", true, "#define ADAPTING\n")) {
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, kiln_object_get(gl, hdr->view->target)->eye);
        glDispatchCompute(1, 1, 1);
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, 0); /* out of reach of clients' shaders */
        glMemoryBarrier(GL_UNIFORM_BARRIER_BIT | GL_SHADER_STORAGE_BARRIER_BIT |
                        GL_BUFFER_UPDATE_BARRIER_BIT);
    }
    give_sums(gl, &step, hdr);

    const kiln_settings *settings = &hdr->view->settings;
    const float radii[KILN_SURROUNDS] = { settings->tone.pattanaik_radius, settings->tone.icam_radius,
                                          FINE_RADIUS };
    for (size_t i = 0; i < KILN_SURROUNDS; i++)
        if (kiln_operators[settings->tone_operator].surrounds >> i & 1)
            hdr->surrounds[i] =
                kiln_pyramid_blur(gl, hdr->sums[0], kiln_pyramid_depth(hdr->view, radii[i]), false);
}
