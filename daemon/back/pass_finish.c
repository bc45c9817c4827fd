#include "format.h"
#include "passes.h"
#include "pyramid.h"

enum { GLOW_UNIT = 3, GLOW_GAIN_UNIFORM = 0 };

static void draw(kiln_gl *gl, const kiln_hdr *hdr, bool floats, bool glow, const kiln_rect *only)
{
    const kiln_settings *settings = &hdr->view->settings;
    const bool gamma = !floats && settings->tone.gamma != 1;
    char defines[256];
    snprintf(defines, sizeof defines,
             "#define GLOW %s\n#define FLOATS %s\n#define GAMMA %s\n#define BACKGROUND %s\n"
             "#define SHOW_LUMINANCE %s\n#define SHOW_OVERFLOW %s\n",
             KILN_BOOL(glow), KILN_BOOL(floats), KILN_BOOL(gamma),
             KILN_BOOL(hdr->view->background == KILN_BACKGROUND_COLOR),
             KILN_BOOL(settings->debug_view == KILN_DEBUG_LUMINANCE),
             KILN_BOOL(settings->debug_view == KILN_DEBUG_OVERFLOW));
    if (!kiln_post_use(gl, hdr, "post/finish.frag", true, defines))
        return;
    if (glow)
        glUniform1f(GLOW_GAIN_UNIFORM,
                    settings->tone.bloom_strength /
                        (float)(kiln_pyramid_depth(hdr->view, settings->tone.bloom_radius) - 2));
    if (!gamma)
        glEnable(GL_FRAMEBUFFER_SRGB);
    kiln_gl_fill(gl, only);
    glDisable(GL_FRAMEBUFFER_SRGB);
}

static void clear_to_background(kiln_gl *gl, const kiln_frame_view *view, bool floats)
{
    const uint8_t *bytes = view->background_bytes;
    const float *linear =
        ((const kiln_post_uniforms *)KILN_AT(char, &gl->frame->stream, view->post_uniforms))->background;
    if (floats)
        kiln_gl_clear(gl, 0, linear[0], linear[1], linear[2], (float)bytes[3] / 255);
    else
        kiln_gl_clear(gl, 0, (float)bytes[0] / 255, (float)bytes[1] / 255, (float)bytes[2] / 255,
                      (float)bytes[3] / 255);
}

/* With no glow, only what is covered needs the operator. */
static void draw_without_glow(kiln_gl *gl, const kiln_hdr *hdr, bool floats)
{
    const kiln_frame_view *view = hdr->view;
    if (!kiln_rect_is_whole(view->covered, view->width, view->height))
        clear_to_background(gl, view, floats);
    if (hdr->image.texture)
        draw(gl, hdr, floats, false, &view->covered);
}

/* Both are issued, and the device runs one. */
static void draw_either_way(kiln_gl *gl, const kiln_hdr *hdr, bool floats, kiln_gl_image glow)
{
    kiln_gl_bind(GLOW_UNIT, glow.texture, gl->linear);
    glBeginConditionalRender(gl->query, GL_QUERY_WAIT);
    draw(gl, hdr, floats, true, NULL);
    glEndConditionalRender();
    glBeginConditionalRender(gl->query, GL_QUERY_WAIT_INVERTED);
    draw_without_glow(gl, hdr, floats);
    glEndConditionalRender();
}

kiln_gl_image kiln_pass_finish(kiln_gl *gl, const kiln_hdr *hdr, kiln_gl_image glow, kiln_output output)
{
    const bool floats = output == KILN_OUTPUT_DISPLAY;
    const GLenum format = kiln_gl_format_of(kiln_output_format(output)).stored;
    const kiln_gl_image out =
        kiln_gl_take(gl, (kiln_image_shape){ format, hdr->view->width, .height = hdr->view->height });
    kiln_gl_target(gl, &out, 1, KILN_NO_IMAGE);
    if (glow.texture)
        draw_either_way(gl, hdr, floats, glow);
    else
        draw_without_glow(gl, hdr, floats);
    kiln_pass_outline(gl, hdr->view, out);
    kiln_pass_overlay(gl, hdr->view, out);
    return out;
}
