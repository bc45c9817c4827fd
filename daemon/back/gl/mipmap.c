#include "mipmap.h"
#include "driver_lock.h"

#include <string.h>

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

/* Brings a rectangle of a level up to date from the level before. False, with nothing done, if the format or
 * an odd size rules that out. */
static bool halve_on_cpu(kiln_gl_image image, GLint level, kiln_rect rect)
{
    enum { TILE_WIDTH = 512, TILE_HEIGHT = 16 };
    const int32_t width = (int32_t)image.shape.width >> (level - 1),
                  height = (int32_t)image.shape.height >> (level - 1);
    const bool is_srgb = image.shape.format == GL_SRGB8_ALPHA8;
    if ((!is_srgb && image.shape.format != GL_RGBA8) || (width > 1 && width % 2) ||
        (height > 1 && height % 2))
        return false;
    const int32_t across = width > 1 ? 2 : 1, down = height > 1 ? 2 : 1;
    const int32_t right = KILN_MIN(rect.x1, KILN_MAX(width / 2, 1)),
                  bottom = KILN_MIN(rect.y1, KILN_MAX(height / 2, 1));
    uint8_t from[2 * TILE_HEIGHT][2 * TILE_WIDTH][4], to[TILE_HEIGHT * TILE_WIDTH][4];
    glPixelStorei(GL_PACK_ROW_LENGTH, 2 * TILE_WIDTH);
    for (int32_t y = rect.y0; y < bottom; y += TILE_HEIGHT)
        for (int32_t x = rect.x0; x < right; x += TILE_WIDTH) {
            const int32_t columns = KILN_MIN(right - x, TILE_WIDTH), rows = KILN_MIN(bottom - y, TILE_HEIGHT);
            glGetTextureSubImage(image.texture, level - 1, x * across, y * down, 0, columns * across,
                                 rows * down, 1, GL_RGBA, GL_UNSIGNED_BYTE, sizeof from, from);
            for (int32_t row = 0; across == 1 && row < rows * down; row++)
                memcpy(from[row][1], from[row][0], sizeof from[row][0]);
            for (int32_t row = 0; row < rows; row++)
                kiln_halve_rows(is_srgb, (uint8_t *)from[row * down], (uint8_t *)from[row * down + down - 1],
                                columns, (uint8_t *)to + sizeof *to * row * columns);
            glTextureSubImage2D(image.texture, level, x, y, columns, rows, GL_RGBA, GL_UNSIGNED_BYTE, to);
            kiln_driver_share();
        }
    glPixelStorei(GL_PACK_ROW_LENGTH, 0);
    return true;
}

void kiln_mipmaps_draw(kiln_gl *gl, kiln_gl_image image, GLuint layer, const kiln_rect *only)
{
    kiln_rect rect =
        only ? *only : (kiln_rect){ 0, 0, (int32_t)image.shape.width, (int32_t)image.shape.height };
    for (GLuint level = 1; image.texture && level < image.shape.levels; level++) {
        /* At an odd size, a level is a little less than half the one before, so a texel reaches further. */
        rect = (kiln_rect){ KILN_MAX(rect.x0 / 2 - 1, 0), KILN_MAX(rect.y0 / 2 - 1, 0), rect.x1 / 2 + 2,
                            rect.y1 / 2 + 2 };
        if (gl->device.software && halve_on_cpu(image, (GLint)level, rect))
            continue;
        const kiln_gl_image finer = view_level(image, layer, level - 1),
                            coarser = view_level(image, layer, level);
        draw(gl, finer, coarser, &rect);
        glDeleteTextures(2, (GLuint[]){ finer.texture, coarser.texture });
    }
}
