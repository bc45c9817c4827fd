/* tone_map.c: the one full-size pass: the operator, the glow, the background and the encoding. */
#include "passes.h"
#include "pyramid.h"

#include <string.h>

enum { GLOW_UNIT = 3, GLOW_GAIN_UNIFORM = 0 };

typedef enum { BYTES, WIDE, FLOATS } encoding;

typedef struct {
    encoding as;
    bool packed; /* it maps a visibility buffer's shaded pixels as they are */
    uint32_t width, height;
    kiln_rect covered;
    bool cropped; /* it leaves the rest undrawn */
} picture;

static void draw(kiln_gl *gl, const picture *p, bool glow, kiln_rect only)
{
    const encoding as = p->as;
    const kiln_settings *settings = &gl->view->settings;
    const bool gamma = as == BYTES && settings->tone.gamma != 1;
    char defines[256];
    snprintf(defines, sizeof defines,
             "#define GLOW %s\n#define FLOATS %s\n#define WIDE %d\n#define GAMMA %s\n#define BACKGROUND %s\n"
             "#define SHOW_LUMINANCE %s\n#define SHOW_OVERFLOW %s\n",
             KILN_BOOL(glow), KILN_BOOL(as == FLOATS), as == WIDE, KILN_BOOL(gamma),
             KILN_BOOL(gl->view->background == KILN_BACKGROUND_COLOR),
             KILN_BOOL(settings->debug_view == KILN_DEBUG_LUMINANCE),
             KILN_BOOL(settings->debug_view == KILN_DEBUG_OVERFLOW));
    if (!kiln_post_use(gl, (kiln_post_program){ "post/tone_map.frag", defines, KILN_ATTACHED(gl, HDR), true,
                                                p->packed }))
        return;
    if (glow)
        glUniform1f(GLOW_GAIN_UNIFORM,
                    settings->tone.bloom_strength /
                        (float)(kiln_pyramid_depth(gl->view, settings->tone.bloom_radius) - 2));
    if (as == WIDE)
        only = (kiln_rect){ only.x0 / 4, only.y0, (only.x1 + 3) / 4, only.y1 };
    if (!gamma)
        glEnable(GL_FRAMEBUFFER_SRGB);
    kiln_gl_fill(gl, &only);
    glDisable(GL_FRAMEBUFFER_SRGB);
}

static void clear_to_background(kiln_gl *gl, const kiln_frame_view *view, encoding as)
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
        kiln_gl_clear_bytes(gl, bytes);
}

/* With no glow, only what is covered needs the operator. */
static void draw_without_glow(kiln_gl *gl, const picture *p)
{
    if (!kiln_rect_is_whole(p->covered, p->width, p->height) && !p->packed && !p->cropped)
        clear_to_background(gl, gl->view, p->as);
    if (KILN_ATTACHED(gl, HDR).texture)
        draw(gl, p, false, p->covered);
}

/* Both are issued, and the device runs one. */
static void draw_either_way(kiln_gl *gl, const picture *p)
{
    kiln_gl_bind(GLOW_UNIT, KILN_ATTACHED(gl, GLOW).texture, p->as == WIDE ? gl->nearest : gl->linear);
    glBeginConditionalRender(gl->query, GL_QUERY_WAIT);
    draw(gl, p, true, kiln_rect_of_size(p->width, p->height));
    glEndConditionalRender();
    glBeginConditionalRender(gl->query, GL_QUERY_WAIT_INVERTED);
    draw_without_glow(gl, p);
    glEndConditionalRender();
}

static picture picture_for(const kiln_gl *gl, kiln_attachment attachment)
{
    const kiln_frame_view *view = gl->view;
    const encoding bytes = view->shortcuts.widens_color ? WIDE : BYTES;
    if (attachment == KILN_ATTACHMENT_DISPLAY)
        return (picture){ FLOATS, false, view->width, view->height, view->covered, false };
    const bool cropped = view->shortcuts.crops_color && !KILN_ATTACHED(gl, GLOW).texture;
    if (!view->shortcuts.packs_color)
        return (picture){ bytes, false, view->width, view->height, view->covered, cropped };
    const kiln_visibility_buffer *buffer = &gl->visibility;
    return (picture){
        bytes, true, buffer->width, buffer->height, kiln_rect_of_size(buffer->width, buffer->rows), false
    };
}

static kiln_gl_image narrow(kiln_gl *gl, kiln_gl_image wide)
{
    const kiln_gl_image out = kiln_output_acquire(gl, KILN_OUTPUT_COLOR);
    kiln_gl_target(gl, &out, 1, KILN_NO_IMAGE);
    kiln_gl_bind(0, wide.texture, gl->nearest);
    if (kiln_gl_use(gl, (kiln_program_key){ .file = "soft/narrow.frag" }))
        kiln_gl_fill(gl, NULL);
    kiln_pool_release(&gl->pool, wide);
    return out;
}

void kiln_run_tone_map(kiln_gl *gl, const kiln_pass *pass)
{
    static const GLenum formats[] = {
        [BYTES] = GL_SRGB8_ALPHA8, [WIDE] = KILN_WIDE_FORMAT, [FLOATS] = GL_RGBA32F
    };
    const kiln_attachment attachment = kiln_only_attachment(pass->uses.writes);
    const picture p = picture_for(gl, attachment);
    kiln_gl_image out =
        kiln_gl_acquire(gl, (kiln_image_shape){ formats[p.as], p.as == WIDE ? (p.width + 3) / 4 : p.width,
                                                .height = p.height });
    out.content = p.packed ? KILN_SHADED_PIXELS : p.cropped ? KILN_COVERED_PIXELS : KILN_PLAIN_PIXELS;
    kiln_gl_target(gl, &out, 1, KILN_NO_IMAGE);
    if (KILN_ATTACHED(gl, GLOW).texture)
        draw_either_way(gl, &p);
    else
        draw_without_glow(gl, &p);
    *kiln_gl_attachment(gl, attachment) =
        p.as == WIDE && !gl->view->shortcuts.reads_back_wide ? narrow(gl, out) : out;
}
