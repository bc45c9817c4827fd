#include "gl/loops.h"
#include "passes.h"
#include "pyramid.h"

enum { MOST_SUMS_LEFT = 256 }; /* for the one invocation that finishes the sum */

#define NO_EXTREME (-131008.0F) /* as in NO_SUMS */
#define FINE_RADIUS (1.0F / 32)

/* Sums and extremes, as the current target. */
static void target_sums(kiln_gl *gl, uint32_t width, uint32_t height, kiln_gl_image out[2])
{
    out[0] = kiln_gl_acquire(gl, kiln_quarter_shape(width, height));
    out[1] = kiln_gl_acquire(gl, out[0].shape);
    kiln_gl_target(gl, out, 2, KILN_NO_IMAGE);
}

static void sum_blocks(kiln_gl *gl, kiln_gl_image out[2])
{
    const kiln_frame_view *view = gl->view;
    const kiln_rect covered = kiln_quarter_rect(view->covered);
    const kiln_gl_image hdr = KILN_ATTACHED(gl, HDR);
    const bool ready =
        hdr.texture && kiln_post_use(gl, (kiln_post_program){ "post/meter.frag", .source = hdr });
    target_sums(gl, view->width, view->height, out);
    if (!kiln_rect_is_whole(view->covered, view->width, view->height)) {
        kiln_gl_clear(gl, 0, 0, 0, 0, 0);
        kiln_gl_clear(gl, 1, NO_EXTREME, NO_EXTREME, NO_EXTREME, NO_EXTREME);
    }
    if (ready)
        kiln_gl_fill(gl, &covered);
}

static void attach_sums(kiln_gl *gl, const kiln_gl_image sums[2])
{
    KILN_ATTACHED(gl, SUMS) = sums[0];
    KILN_ATTACHED(gl, EXTREMES) = sums[1];
}

static void adapt_eye(kiln_gl *gl)
{
    if (!kiln_post_use(gl,
                       (kiln_post_program){ "post/adapt.comp", "#define ADAPTING\n", .with_operator = true }))
        return;
    kiln_loops_save_eyes(gl);
    kiln_eye_bind(gl, GL_SHADER_STORAGE_BUFFER, 0);
    glDispatchCompute(1, 1, 1);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, 0); /* out of reach of clients' shaders */
    glMemoryBarrier(GL_UNIFORM_BARRIER_BIT | GL_SHADER_STORAGE_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT);
}

/* Sums the attached sums until they are few, and adapts the eye to those. */
static void reduce(kiln_gl *gl)
{
    const kiln_gl_image finer[] = { KILN_ATTACHED(gl, SUMS), KILN_ATTACHED(gl, EXTREMES) };
    const kiln_image_shape shape = finer[0].shape;
    if (shape.width * shape.height <= MOST_SUMS_LEFT ||
        !kiln_post_use(gl, (kiln_post_program){ .file = "post/reduce.frag" })) {
        adapt_eye(gl);
        return;
    }
    kiln_gl_image coarser[2];
    target_sums(gl, shape.width, shape.height, coarser);
    kiln_gl_fill(gl, NULL);
    attach_sums(gl, coarser);
    reduce(gl);
    attach_sums(gl, finer);
    kiln_pool_release(&gl->pool, coarser[0]);
    kiln_pool_release(&gl->pool, coarser[1]);
}

/* Measures the picture, adapts the target's eye, and blurs the surrounds that its operator reads. */
void kiln_run_meter(kiln_gl *gl, const kiln_pass *pass)
{
    (void)pass;
    kiln_gl_image sums[2];
    sum_blocks(gl, sums);
    attach_sums(gl, sums);
    reduce(gl);

    const kiln_settings *settings = &gl->view->settings;
    const float radii[KILN_SURROUNDS] = { settings->tone.pattanaik_radius, settings->tone.icam_radius,
                                          FINE_RADIUS };
    for (size_t i = 0; i < KILN_SURROUNDS; i++)
        if (kiln_operators[settings->tone_operator].surrounds >> i & 1)
            *kiln_gl_attachment(gl, KILN_ATTACHMENT_SURROUND + i) =
                kiln_pyramid_blur(gl, sums[0], kiln_pyramid_depth(gl->view, radii[i]), false);
}
