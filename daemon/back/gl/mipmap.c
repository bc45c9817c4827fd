#include "mipmap.h"
#include "halve.h"

enum { TEXEL_UNIFORM };

static void draw(kiln_gl *gl, kiln_gl_image from, kiln_gl_image to, const kiln_rect *only)
{
    char defines[32];
    snprintf(defines, sizeof defines, "#define SAMPLES %u\n", KILN_MAX(from.shape.samples, 1));
    if (!kiln_gl_use(gl, (kiln_program_key){ .file = "shrink.frag", .defines = defines }))
        return;
    if (from.shape.samples <= 1)
        glUniform2f(TEXEL_UNIFORM, 1 / (float)to.shape.width, 1 / (float)to.shape.height);
    kiln_gl_target(gl, &to, 1, KILN_NO_IMAGE);
    kiln_gl_bind(0, from.texture, gl->linear);
    glEnable(GL_FRAMEBUFFER_SRGB);
    kiln_gl_fill(gl, only);
    glDisable(GL_FRAMEBUFFER_SRGB);
}

void kiln_image_copy(kiln_gl *gl, kiln_gl_image from, kiln_gl_image to)
{
    draw(gl, from, to, NULL);
}

/* One level as a texture of its own, so that reading it and drawing the next is no feedback loop. */
static kiln_gl_image view_level(kiln_gl_image image, GLuint layer, GLuint level)
{
    kiln_gl_image view = { .shape = { image.shape.format, KILN_MAX(image.shape.width >> level, 1),
                                      .height = KILN_MAX(image.shape.height >> level, 1) } };
    glGenTextures(1, &view.texture);
    glTextureView(view.texture, GL_TEXTURE_2D, image.texture, image.shape.format, level, 1, layer, 1);
    return view;
}

void kiln_mipmaps_draw(kiln_gl *gl, kiln_gl_image image, GLuint layer, const kiln_rect *only)
{
    kiln_rect rect =
        only ? *only : (kiln_rect){ 0, 0, (int32_t)image.shape.width, (int32_t)image.shape.height };
    for (GLuint level = 1; image.texture && level < image.shape.levels; level++) {
        /* At an odd size, a level is a little less than half the one before, so a texel reaches further. */
        rect = (kiln_rect){ KILN_MAX(rect.x0 / 2 - 1, 0), KILN_MAX(rect.y0 / 2 - 1, 0), rect.x1 / 2 + 2,
                            rect.y1 / 2 + 2 };
        if (gl->device.software && kiln_mipmap_on_cpu(image, (GLint)level, rect))
            continue;
        const kiln_gl_image finer = view_level(image, layer, level - 1),
                            coarser = view_level(image, layer, level);
        draw(gl, finer, coarser, &rect);
        glDeleteTextures(2, (GLuint[]){ finer.texture, coarser.texture });
    }
}
