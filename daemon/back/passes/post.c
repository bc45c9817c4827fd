/* post.c: what the passes after the scene have in common. */
#include "passes.h"

enum { SOURCE_UNIT, SUMS_UNIT, EXTREMES_UNIT, FIRST_SURROUND_UNIT = 4 };

bool kiln_post_use(kiln_gl *gl, kiln_post_program program)
{
    const kiln_frame_view *view = gl->view;
    const kiln_settings *settings = &view->settings;
    const kiln_operator *op = &kiln_operators[settings->tone_operator];
    const bool has_slots = program.source.content == KILN_SHADED_PIXELS && !program.packed;
    char text[768];
    const int used = snprintf(
        text, sizeof text,
        "%s#define SAMPLES %u\n#define STRAIGHT %s\n#define VISIBILITY_BUFFER %d\n#define PACKED %d\n#define "
        "SRGB_COVERAGE %d\n",
        program.defines ? program.defines : "",
        has_slots ? view->samples : KILN_MAX(program.source.shape.samples, 1),
        KILN_BOOL(program.source.content == KILN_CLIENT_PIXELS), has_slots, program.packed,
        program.source.content == KILN_PLAIN_PIXELS && program.source.shape.format == GL_SRGB8_ALPHA8 &&
            view->background == KILN_BACKGROUND_TRANSPARENT);
    /* Asking for statistics must not change which program draws the picture. */
    if (program.with_operator)
        snprintf(text + used, sizeof text - used,
                 "#define METERED %s\n#define AUTO_EXPOSURE %s\n#define SATURATED %s\n",
                 KILN_BOOL(op->metered || settings->auto_exposure),
                 KILN_BOOL(!op->metered && settings->auto_exposure),
                 KILN_BOOL(op->metered && settings->tone.saturation != 1));

    kiln_gl_uniforms(gl, KILN_VIEW_BLOCK, view->uniforms, sizeof(kiln_view_uniforms));
    kiln_gl_uniforms(gl, KILN_POST_BLOCK, view->post_uniforms, sizeof(kiln_post_uniforms));
    kiln_eye_bind(gl, GL_UNIFORM_BUFFER, KILN_EYE_BLOCK);
    kiln_gl_bind(SOURCE_UNIT, program.source.texture, gl->nearest);
    kiln_gl_bind(SUMS_UNIT, KILN_ATTACHED(gl, SUMS).texture, gl->nearest);
    kiln_gl_bind(EXTREMES_UNIT, KILN_ATTACHED(gl, EXTREMES).texture, gl->nearest);
    for (GLuint i = 0; op->surrounds && i < KILN_SURROUNDS; i++)
        kiln_gl_bind(FIRST_SURROUND_UNIT + i, kiln_gl_attachment(gl, KILN_ATTACHMENT_SURROUND + i)->texture,
                     gl->linear);
    return kiln_gl_use(gl, (kiln_program_key){ .file = program.file,
                                               .defines = text,
                                               .tone = program.with_operator ? op->name : NULL });
}

kiln_image_shape kiln_quarter_shape(uint32_t width, uint32_t height)
{
    return (kiln_image_shape){ GL_RGBA32F, (width + 3) / 4, .height = (height + 3) / 4 };
}

kiln_rect kiln_quarter_rect(kiln_rect covered)
{
    return (kiln_rect){ covered.x0 / 4, covered.y0 / 4, (covered.x1 + 3) / 4, (covered.y1 + 3) / 4 };
}
