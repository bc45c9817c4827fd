/* overlay.c: text and 2D, over the finished picture. They are mixed in sRGB, as on a web page. */
#include "gl/cost.h"
#include "gl/draw.h"
#include "passes.h"

#include <stdio.h>

enum { QUADS_BLOCK = 0, SIZE_UNIFORM = 0, BLEND_UNIFORM = 1 };
enum { GLYPHS_UNIT = 0, IMAGE_UNIT = 1, LAYER_UNIT = 0, PICTURE_UNIT = 1 };

static void issue_quads(const void *context, kiln_draw_part part)
{
    (void)context;
    glDrawArrays(GL_TRIANGLES, (GLint)(6 * part.first), (GLsizei)(6 * part.count));
}

static void issue_triangles(const void *context, kiln_draw_part part)
{
    (void)context;
    glDrawArrays(GL_TRIANGLES, (GLint)(3 * part.first), (GLsizei)(3 * part.count));
}

static void draw_quads(kiln_gl *gl, const kiln_pass *pass, const kiln_overlay_run *run)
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
    glBindBufferRange(GL_SHADER_STORAGE_BUFFER, QUADS_BLOCK, gl->stream, (GLintptr)pass->overlay.quads.offset,
                      (GLsizeiptr)pass->overlay.quads.bytes);
    glBindVertexArray(gl->no_vertices);
    kiln_gl_bind(GLYPHS_UNIT, gl->glyphs.texture, gl->nearest);
    kiln_gl_bind(IMAGE_UNIT, kiln_object_get(gl, run->texture)->image.texture,
                 run->flags & KILN_OVERLAY_REPEAT ? kiln_gl_sampler(gl, (kiln_binding){ 0 }) : gl->trilinear);
    const kiln_divisible_draw draw = { kiln_count_quad_fragments, issue_quads,
                                       kiln_buffer_at(&gl->frame->stream, pass->overlay.quads.offset), 2 };
    kiln_pieces_issue(gl, &draw, (kiln_draw_part){ 0, 1, run->first, run->count });
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, QUADS_BLOCK, 0);
}

static void draw_triangles(kiln_gl *gl, const kiln_pass *pass, const kiln_overlay_run *run)
{
    const uint8_t wrap = run->flags & KILN_TRIANGLES_2D_CLAMP ? KILN_WRAP_CLAMP : KILN_WRAP_REPEAT;
    const kiln_binding binding = { run->texture, wrap, wrap,
                                   .filter =
                                       run->flags & KILN_TRIANGLES_2D_NEAREST ? KILN_FILTER_MAG_NEAREST : 0 };
    if (!kiln_gl_use(gl, (kiln_program_key){ .file = "overlay/triangle.frag",
                                             .vertex = "overlay/triangle.vert",
                                             .defines = run->texture ? "#define IMAGE true\n"
                                                                     : "#define IMAGE false\n" }))
        return;
    glUniform2f(SIZE_UNIFORM, (float)gl->view->width, (float)gl->view->height);
    glUniform1i(BLEND_UNIFORM, (GLint)run->blend);
    kiln_gl_bind(IMAGE_UNIT, kiln_object_get(gl, run->texture)->image.texture, kiln_gl_sampler(gl, binding));
    kiln_corners_bind(gl, pass->overlay.vertices.offset);
    glBlendFuncSeparate(GL_ONE, GL_SRC1_COLOR, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    const kiln_divisible_draw draw = { kiln_count_2d_fragments, issue_triangles,
                                       kiln_buffer_at(&gl->frame->stream, pass->overlay.vertices.offset), 1 };
    kiln_pieces_issue(gl, &draw, (kiln_draw_part){ 0, 1, run->first / 3, run->count / 3 });
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
}

/* Into the current target. */
static void draw_runs(kiln_gl *gl, const kiln_pass *pass, const kiln_overlay_run *runs, size_t count)
{
    uint32_t next_draw = 0;
    if (pass->draws.count)
        kiln_draws_set_camera(gl, &pass->draws);
    glEnable(GL_BLEND);
    for (const kiln_overlay_run *run = runs; run < runs + count; run++) {
        kiln_gl_scissor(gl, run->kind == KILN_RUN_QUADS ? NULL : &run->clip);
        if (run->kind == KILN_RUN_QUADS) {
            draw_quads(gl, pass, run);
        } else if (run->kind == KILN_RUN_TRIANGLES) {
            draw_triangles(gl, pass, run);
        } else {
            kiln_draws_issue(gl, &pass->draws, next_draw, next_draw + 1);
            next_draw++;
        }
    }
    kiln_gl_scissor(gl, NULL);
    glDisable(GL_BLEND);
}

/* Between a picture with straight alpha and a premultiplied sRGB copy of it. */
static void convert(kiln_gl *gl, const char *file, kiln_gl_image picture, kiln_gl_image onto,
                    kiln_rect bounds)
{
    kiln_gl_target(gl, &onto, 1, KILN_NO_IMAGE);
    kiln_gl_bind(PICTURE_UNIT, picture.texture, gl->nearest);
    if (kiln_gl_use(gl, (kiln_program_key){ .file = file,
                                            .defines = picture.shape.format == GL_RGBA32F
                                                           ? "#define FLOATS true\n"
                                                           : "#define FLOATS false\n" }))
        kiln_gl_fill(gl, &bounds);
}

void kiln_run_overlay(kiln_gl *gl, const kiln_pass *pass)
{
    const kiln_frame_view *view = gl->view;
    const kiln_gl_image picture = *kiln_gl_attachment(gl, kiln_only_attachment(pass->uses.writes));
    const kiln_overlay_run *runs = kiln_buffer_at(&gl->frame->stream, pass->overlay.runs.offset);
    const size_t count = pass->overlay.runs.bytes / sizeof *runs;
    for (size_t i = 0; i < count; i++)
        kiln_object_refresh(gl, kiln_object_get(gl, runs[i].texture));
    if (picture.shape.format != GL_RGBA32F && view->background != KILN_BACKGROUND_TRANSPARENT) {
        kiln_gl_target(gl, &picture, 1, KILN_NO_IMAGE);
        draw_runs(gl, pass, runs, count);
        return;
    }
    /* Blending can neither encode floats nor keep alpha straight, so these are drawn on a copy. */
    const kiln_gl_image layer =
        kiln_gl_acquire(gl, (kiln_image_shape){ GL_RGBA32F, view->width, .height = view->height });
    if (!layer.texture)
        return;
    convert(gl, "overlay/to_layer.frag", picture, layer, pass->bounds);
    draw_runs(gl, pass, runs, count);
    kiln_gl_bind(LAYER_UNIT, layer.texture, gl->nearest);
    glTextureBarrier(); /* each pixel reads only itself, which is then allowed */
    convert(gl, "overlay/from_layer.frag", picture, picture, pass->bounds);
    kiln_pool_release(&gl->pool, layer);
}
