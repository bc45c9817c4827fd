#include "overlay.h"

#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>
#include <stdlib.h>

/* The part of shaders/overlay/quad.frag that glyphs and plain quads need, for a window's OpenGL 3.0. */
static const char *const fragment_source =
    "#version 130\n"
    "uniform sampler2DArray glyphs;\n"
    "void main() {\n"
    "    vec4 place = gl_TexCoord[0], texel = texelFetch(glyphs, ivec3(place.xy, place.z + 0.5), 0);\n"
    "    float paleness = dot(gl_Color.rgb, vec3(0.3, 0.6, 0.1));\n"
    "    float cover = place.w < 0.5 ? 1.0 : texel.a + 0.6 * paleness * texel.a * (1.0 - texel.a);\n"
    "    gl_FragColor = (place.w > 1.5 ? texel : vec4(gl_Color.rgb, 1.0) * cover) * gl_Color.a;\n"
    "}\n";
_Static_assert(KILN_OVERLAY_GLYPH == 1 && KILN_OVERLAY_PICTOGRAM == 2, "place.w is a quad's flags");

void kiln_window_overlay_destroy(kiln_window_overlay *overlay)
{
    if (overlay)
        kiln_frame_finish(&overlay->frame);
    free(overlay);
}

static void create_objects(kiln_overlay_layer *layer)
{
    const GLuint shader = glCreateShader(GL_FRAGMENT_SHADER);
    glShaderSource(shader, 1, &fragment_source, NULL);
    glCompileShader(shader);
    layer->program = glCreateProgram();
    glAttachShader(layer->program, shader);
    glLinkProgram(layer->program);
    layer->list = glGenLists(1);
    glGenTextures(1, &layer->glyphs);
    glBindTexture(GL_TEXTURE_2D_ARRAY, layer->glyphs);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
}

static void upload_glyphs(const kiln_frame *frame)
{
    uint32_t height = 1, pages = 1;
    kiln_array_for_each(const kiln_op, op, &frame->ops) {
        height = KILN_MAX(height, op->glyph.y + op->glyph.height);
        pages = KILN_MAX(pages, op->glyph.page + 1);
    }
    glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_RGBA8, KILN_GLYPH_PAGE_SIDE, (GLsizei)height, (GLsizei)pages, 0,
                 GL_BGRA, GL_UNSIGNED_BYTE, NULL);
    kiln_array_for_each(const kiln_op, op, &frame->ops) {
        const kiln_glyph_op *glyph = &op->glyph;
        glTexSubImage3D(GL_TEXTURE_2D_ARRAY, 0, (GLint)glyph->x, (GLint)glyph->y, (GLint)glyph->page,
                        (GLsizei)glyph->width, (GLsizei)glyph->height, 1, GL_BGRA, GL_UNSIGNED_BYTE,
                        kiln_buffer_at(&frame->uploads, glyph->upload));
    }
}

static void add_quad(const kiln_overlay_quad *quad)
{
    glColor4ubv(quad->color);
    for (int corner = 0; corner < 4; corner++) {
        const float x = quad->area[corner == 1 || corner == 2 ? 2 : 0], y = quad->area[corner < 2 ? 1 : 3];
        glTexCoord4f(x - quad->origin[0], y - quad->origin[1], quad->page,
                     (float)(quad->flags & (KILN_OVERLAY_GLYPH | KILN_OVERLAY_PICTOGRAM)));
        glVertex2f(x, y);
    }
}

void kiln_overlay_layer_set(kiln_overlay_layer *layer, kiln_window_overlay *overlay)
{
    if (!(layer->is_shown = overlay))
        return;
    if (!layer->program)
        create_objects(layer);
    upload_glyphs(&overlay->frame);
    glNewList(layer->list, GL_COMPILE);
    glBegin(GL_QUADS);
    for (size_t at = 0; at < overlay->quads.bytes; at += sizeof(kiln_overlay_quad))
        add_quad(kiln_buffer_at(&overlay->frame.stream, overlay->quads.offset + at));
    glEnd();
    glEndList();
    kiln_window_overlay_destroy(overlay);
}

void kiln_overlay_layer_draw(const kiln_overlay_layer *layer, int width, int height)
{
    if (!layer->is_shown)
        return;
    glLoadIdentity();
    glOrtho(0, width, height, 0, -1, 1);
    glUseProgram(layer->program);
    glEnable(GL_BLEND);
    glCallList(layer->list);
    glDisable(GL_BLEND);
}
