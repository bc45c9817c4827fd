/* overlay.c: text and 2D, over the finished picture. They are mixed in sRGB, as on a web page. */
#include "passes.h"

enum { QUADS_BLOCK = 0, SIZE_UNIFORM = 0, GLYPHS_UNIT = 0, IMAGE_UNIT = 1, LAYER_UNIT = 0, PICTURE_UNIT = 1 };

static void draw_run(kiln_gl *gl, const kiln_overlay_run *run)
{
    char defines[64];
    snprintf(defines, sizeof defines, "#define GLYPHS %d\n#define SHAPED %d\n#define IMAGE %d\n",
             (run->flags & (KILN_OVERLAY_GLYPH | KILN_OVERLAY_PICTOGRAM)) != 0,
             (run->flags & KILN_OVERLAY_SHAPED) != 0, run->texture != 0);
    if (!kiln_gl_use(gl, (kiln_program_key){ .file = "overlay/quad.frag",
                                             .vertex = "overlay/quad.vert",
                                             .defines = defines }))
        return;
    glUniform2f(SIZE_UNIFORM, (float)gl->view->width, (float)gl->view->height);
    kiln_gl_bind(IMAGE_UNIT, kiln_object_get(gl, run->texture)->image.texture, gl->trilinear);
    glDrawArrays(GL_TRIANGLES, (GLint)(6 * run->first), (GLsizei)(6 * run->count));
}

static void draw_quads(kiln_gl *gl, const kiln_pass *pass, kiln_gl_image onto, bool clear)
{
    const kiln_overlay_run *runs =
        (const kiln_overlay_run *)kiln_buffer_at(&gl->frame->stream, pass->overlay.runs.offset);
    const size_t count = pass->overlay.runs.bytes / sizeof *runs;
    for (size_t i = 0; i < count; i++)
        kiln_object_refresh(gl, kiln_object_get(gl, runs[i].texture));
    kiln_gl_target(gl, &onto, 1, KILN_NO_IMAGE);
    if (clear)
        kiln_gl_clear(gl, 0, 0, 0, 0, 0);
    glBindBufferRange(GL_SHADER_STORAGE_BUFFER, QUADS_BLOCK, gl->stream, (GLintptr)pass->overlay.quads.offset,
                      (GLsizeiptr)pass->overlay.quads.bytes);
    glBindVertexArray(gl->no_vertices);
    kiln_gl_bind(GLYPHS_UNIT, gl->glyphs.texture, gl->nearest);
    glEnable(GL_BLEND);
    for (size_t i = 0; i < count; i++)
        draw_run(gl, &runs[i]);
    glDisable(GL_BLEND);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, QUADS_BLOCK, 0);
}

void kiln_run_overlay(kiln_gl *gl, const kiln_pass *pass)
{
    const kiln_frame_view *view = gl->view;
    const kiln_gl_image picture = *kiln_gl_attachment(gl, kiln_only_attachment(pass->uses.writes));
    const bool floats = picture.shape.format == GL_RGBA32F;
    if (!floats && view->background != KILN_BACKGROUND_TRANSPARENT) {
        draw_quads(gl, pass, picture, false);
        return;
    }
    /* Blending can neither encode floats nor keep alpha straight, so these take a layer of their own. */
    const kiln_gl_image layer =
        kiln_gl_acquire(gl, (kiln_image_shape){ GL_RGBA32F, view->width, .height = view->height });
    if (layer.texture)
        draw_quads(gl, pass, layer, true);
    if (kiln_gl_use(gl, (kiln_program_key){ .file = "overlay/merge.frag",
                                            .defines = floats ? "#define FLOATS true\n"
                                                              : "#define FLOATS false\n" })) {
        kiln_gl_target(gl, &picture, 1, KILN_NO_IMAGE);
        kiln_gl_bind(LAYER_UNIT, layer.texture, gl->nearest);
        kiln_gl_bind(PICTURE_UNIT, picture.texture, gl->nearest);
        glTextureBarrier(); /* each pixel reads only itself, which is then allowed */
        kiln_gl_fill(gl, &pass->bounds);
    }
    kiln_pool_release(&gl->pool, layer);
}
