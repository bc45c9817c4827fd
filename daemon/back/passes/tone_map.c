#include "format.h"
#include "passes.h"
#include "pyramid.h"

#include <string.h>

enum { GLOW_UNIT = 3, GLOW_GAIN_UNIFORM = 0 };

typedef enum { BYTES, WIDE, FLOATS } form;

static void draw(kiln_gl *gl, const kiln_hdr *hdr, form as, bool glow, kiln_rect only)
{
    const kiln_settings *settings = &hdr->view->settings;
    const bool gamma = as == BYTES && settings->tone.gamma != 1;
    char defines[256];
    snprintf(defines, sizeof defines,
             "#define GLOW %s\n#define FLOATS %s\n#define WIDE %d\n#define GAMMA %s\n#define BACKGROUND %s\n"
             "#define SHOW_LUMINANCE %s\n#define SHOW_OVERFLOW %s\n",
             KILN_BOOL(glow), KILN_BOOL(as == FLOATS), as == WIDE, KILN_BOOL(gamma),
             KILN_BOOL(hdr->view->background == KILN_BACKGROUND_COLOR),
             KILN_BOOL(settings->debug_view == KILN_DEBUG_LUMINANCE),
             KILN_BOOL(settings->debug_view == KILN_DEBUG_OVERFLOW));
    if (!kiln_post_use(gl, hdr, "post/tone_map.frag", true, defines))
        return;
    if (glow)
        glUniform1f(GLOW_GAIN_UNIFORM,
                    settings->tone.bloom_strength /
                        (float)(kiln_pyramid_depth(hdr->view, settings->tone.bloom_radius) - 2));
    if (as == WIDE)
        only = (kiln_rect){ only.x0 / 4, only.y0, (only.x1 + 3) / 4, only.y1 };
    if (!gamma)
        glEnable(GL_FRAMEBUFFER_SRGB);
    kiln_gl_fill(gl, &only);
    glDisable(GL_FRAMEBUFFER_SRGB);
}

static void clear_to_background(kiln_gl *gl, const kiln_frame_view *view, form as)
{
    const uint8_t *bytes = view->background_bytes;
    const float *linear =
        ((const kiln_post_uniforms *)kiln_buffer_at(&gl->frame->stream, view->post_uniforms))->background;
    GLuint word;
    memcpy(&word, bytes, sizeof word);
    if (as == WIDE)
        glClearNamedFramebufferuiv(gl->framebuffer, GL_COLOR, 0, (GLuint[]){ word, word, word, word });
    else if (as == FLOATS)
        kiln_gl_clear(gl, 0, linear[0], linear[1], linear[2], (float)bytes[3] / 255);
    else
        kiln_gl_clear(gl, 0, (float)bytes[0] / 255, (float)bytes[1] / 255, (float)bytes[2] / 255,
                      (float)bytes[3] / 255);
}

/* With no glow, only what is covered needs the operator. */
static void draw_without_glow(kiln_gl *gl, const kiln_hdr *hdr, form as)
{
    const kiln_frame_view *view = hdr->view;
    if (!kiln_rect_is_whole(view->covered, view->width, view->height) && !hdr->packed)
        clear_to_background(gl, view, as);
    if (hdr->image.texture)
        draw(gl, hdr, as, false, view->covered);
}

/* Both are issued, and the device runs one. */
static void draw_either_way(kiln_gl *gl, const kiln_hdr *hdr, form as, kiln_gl_image glow)
{
    kiln_gl_bind(GLOW_UNIT, glow.texture, as == WIDE ? gl->nearest : gl->linear);
    glBeginConditionalRender(gl->query, GL_QUERY_WAIT);
    draw(gl, hdr, as, true, (kiln_rect){ 0, 0, (int32_t)hdr->view->width, (int32_t)hdr->view->height });
    glEndConditionalRender();
    glBeginConditionalRender(gl->query, GL_QUERY_WAIT_INVERTED);
    draw_without_glow(gl, hdr, as);
    glEndConditionalRender();
}

/* The larger programs would take seconds to compile four times over. */
static form form_for(const kiln_gl *gl, const kiln_hdr *hdr, kiln_output output)
{
    const kiln_settings *settings = &hdr->view->settings;
    const bool small = hdr->view->samples == 1 && settings->tone.gamma == 1 && !settings->debug_view &&
                       !kiln_operators[settings->tone_operator].surrounds;
    return output == KILN_OUTPUT_DISPLAY                        ? FLOATS
           : gl->device.software && hdr->image.texture && small ? WIDE
                                                                : BYTES;
}

static kiln_gl_image widen(kiln_gl *gl, kiln_gl_image wide, kiln_image_shape shape)
{
    const kiln_gl_image picture = kiln_gl_acquire(gl, shape);
    kiln_gl_target(gl, &picture, 1, KILN_NO_IMAGE);
    kiln_gl_bind(0, wide.texture, gl->nearest);
    if (kiln_gl_use(gl, (kiln_program_key){ .file = "post/widen.frag" }))
        kiln_gl_fill(gl, NULL);
    kiln_pool_release(&gl->pool, wide);
    return picture;
}

kiln_gl_image kiln_pass_finish(kiln_gl *gl, const kiln_hdr *hdr, kiln_gl_image glow, kiln_output output)
{
    const kiln_frame_view *view = hdr->view;
    const form as = form_for(gl, hdr, output);
    const kiln_image_shape shape = { kiln_gl_format_of(kiln_output_format(output)).stored, view->width,
                                     .height = view->height };
    kiln_gl_image out = kiln_gl_acquire(
        gl, as == WIDE ? (kiln_image_shape){ KILN_WIDE_FORMAT, (view->width + 3) / 4, .height = view->height }
                       : shape);
    kiln_gl_target(gl, &out, 1, KILN_NO_IMAGE);
    if (glow.texture)
        draw_either_way(gl, hdr, as, glow);
    else
        draw_without_glow(gl, hdr, as);
    if (as == WIDE && (view->width % 4 || view->outline.count || view->marks.bytes ||
                       kiln_object_get(gl, view->target)->image.texture))
        out = widen(gl, out, shape);
    kiln_pass_outline(gl, view, out);
    kiln_pass_overlay(gl, view, out);
    return out;
}
