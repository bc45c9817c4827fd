#include "gl.h"

#include <string.h>

enum { COLOR_ATTACHMENTS = 4 };

static GLuint make_sampler(GLenum min, GLenum mag, GLenum wrap_u, GLenum wrap_v)
{
    GLuint sampler;
    glCreateSamplers(1, &sampler);
    glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, (GLint)min);
    glSamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, (GLint)mag);
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_S, (GLint)wrap_u);
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_T, (GLint)wrap_v);
    return sampler;
}

GLuint kiln_gl_sampler(kiln_gl *gl, kiln_binding binding)
{
    static const GLenum wraps[] = { GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT };
    static const GLenum shrinks[][2] = { { GL_LINEAR_MIPMAP_LINEAR, GL_NEAREST_MIPMAP_LINEAR },
                                         { GL_LINEAR_MIPMAP_NEAREST, GL_NEAREST_MIPMAP_NEAREST },
                                         { GL_LINEAR, GL_NEAREST } };
    GLuint *sampler =
        &gl->samplers[binding.anisotropy][(binding.filter * 3 + binding.wrap_u) * 3 + binding.wrap_v];
    const size_t between =
        binding.filter & KILN_FILTER_NO_MIPMAPS ? 2 : (binding.filter & KILN_FILTER_MIP_NEAREST) != 0;
    if (*sampler)
        return *sampler;
    *sampler = make_sampler(shrinks[between][(binding.filter & KILN_FILTER_MIN_NEAREST) != 0],
                            binding.filter & KILN_FILTER_MAG_NEAREST ? GL_NEAREST : GL_LINEAR,
                            wraps[binding.wrap_u], wraps[binding.wrap_v]);
    if (binding.anisotropy && GLEW_EXT_texture_filter_anisotropic)
        glSamplerParameterf(*sampler, GL_TEXTURE_MAX_ANISOTROPY_EXT, (float)(1 << binding.anisotropy));
    return *sampler;
}

bool kiln_gl_init(kiln_gl *gl)
{
    glCreateFramebuffers(1, &gl->framebuffer);
    glCreateVertexArrays(1, &gl->vertex_array);
    glCreateVertexArrays(1, &gl->no_vertices);
    glCreateQueries(GL_ANY_SAMPLES_PASSED, 1, &gl->query);

    gl->nearest = make_sampler(GL_NEAREST, GL_NEAREST, GL_CLAMP_TO_EDGE, GL_CLAMP_TO_EDGE);
    gl->linear = make_sampler(GL_LINEAR, GL_LINEAR, GL_CLAMP_TO_EDGE, GL_CLAMP_TO_EDGE);
    gl->trilinear = make_sampler(GL_LINEAR_MIPMAP_LINEAR, GL_LINEAR, GL_CLAMP_TO_EDGE, GL_CLAMP_TO_EDGE);
    gl->zero_border = make_sampler(GL_LINEAR, GL_LINEAR, GL_CLAMP_TO_BORDER, GL_CLAMP_TO_BORDER);
    gl->nearest_or_zero = make_sampler(GL_NEAREST, GL_NEAREST, GL_CLAMP_TO_BORDER, GL_CLAMP_TO_BORDER);
    gl->around = make_sampler(GL_LINEAR_MIPMAP_LINEAR, GL_LINEAR, GL_REPEAT, GL_CLAMP_TO_EDGE);
    gl->comparing = make_sampler(GL_LINEAR, GL_LINEAR, GL_CLAMP_TO_EDGE, GL_CLAMP_TO_EDGE);
    glSamplerParameteri(gl->comparing, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glSamplerParameteri(gl->comparing, GL_TEXTURE_COMPARE_FUNC, GL_GEQUAL);

    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, gl->framebuffer);
    glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
    glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
    glDisable(GL_DITHER);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);

    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glVertexAttrib4f(KILN_COLORS, 1, 1, 1, 1); /* for tinted instances of a mesh with no colours */
    gl->rasteriser = kiln_rasteriser_create(gl->device.threads);
    return gl->rasteriser != NULL;
}

/* GL's own objects go with the context. */
void kiln_gl_finish(kiln_gl *gl)
{
    kiln_pool_finish(&gl->pool);
    kiln_rasteriser_destroy(gl->rasteriser);
    kiln_array_finish(&gl->attachments);
    kiln_programs_forget(&gl->programs, NULL);
    kiln_array_finish(&gl->programs.built);
    kiln_array_finish(&gl->programs.customs);
}

void kiln_gl_check(kiln_error *error)
{
    for (GLenum code = glGetError(); code != GL_NO_ERROR; code = glGetError()) {
        if (code == GL_OUT_OF_MEMORY)
            kiln_error_format(error, KILN_ERR_MEMORY, "the device is out of memory");
        else if (!error->code)
            kiln_error_format(error, KILN_ERR_DEVICE, "the driver reported the OpenGL error 0x%04x", code);
        if (code == GL_CONTEXT_LOST)
            break;
    }
}

static void detach(kiln_gl *gl, size_t from_color)
{
    for (size_t i = from_color; i < COLOR_ATTACHMENTS; i++)
        glNamedFramebufferTexture(gl->framebuffer, GL_COLOR_ATTACHMENT0 + i, 0, 0);
}

void kiln_gl_unbind(kiln_gl *gl)
{
    detach(gl, 0);
    glNamedFramebufferTexture(gl->framebuffer, GL_DEPTH_STENCIL_ATTACHMENT, 0, 0);
    glBindTextures(0, KILN_UNITS, NULL);
    glDeleteTextures(KILN_UNITS, gl->ranges);
    memset(gl->ranges, 0, sizeof gl->ranges);
    glVertexArrayVertexBuffers(gl->vertex_array, 0, 2, NULL, NULL, NULL);
    glVertexArrayElementBuffer(gl->vertex_array, 0);
    glBindBuffersBase(GL_SHADER_STORAGE_BUFFER, 0, 3, NULL);
}

kiln_gl_image kiln_gl_acquire(kiln_gl *gl, kiln_image_shape shape)
{
    const kiln_gl_image image = kiln_pool_acquire(&gl->pool, shape);
    if (!image.texture)
        kiln_error_format(gl->error, KILN_ERR_MEMORY, "the device has no room for an image of %ux%u",
                          shape.width, shape.height);
    return image;
}

void kiln_gl_target(kiln_gl *gl, const kiln_gl_image *colors, size_t count, kiln_gl_image depth)
{
    GLenum buffers[COLOR_ATTACHMENTS] = { GL_NONE };
    for (size_t i = 0; i < count; i++) {
        glNamedFramebufferTexture(gl->framebuffer, GL_COLOR_ATTACHMENT0 + i, colors[i].texture, 0);
        buffers[i] = colors[i].texture ? GL_COLOR_ATTACHMENT0 + i : GL_NONE;
    }
    detach(gl, count);
    glNamedFramebufferTexture(gl->framebuffer, GL_DEPTH_ATTACHMENT, depth.texture, 0);
    glNamedFramebufferTexture(gl->framebuffer, GL_STENCIL_ATTACHMENT,
                              depth.shape.format == GL_DEPTH32F_STENCIL8 ? depth.texture : 0, 0);
    glNamedFramebufferDrawBuffers(gl->framebuffer, (GLsizei)count, buffers);
    const kiln_image_shape *shape = depth.texture ? &depth.shape : &colors[0].shape;
    glViewport(0, 0, (GLsizei)shape->width, (GLsizei)shape->height);
}

void kiln_gl_target_layer(kiln_gl *gl, GLenum attachment, GLuint texture, GLint level, GLint layer,
                          uint32_t size)
{
    detach(gl, 0);
    glNamedFramebufferTexture(gl->framebuffer, GL_DEPTH_STENCIL_ATTACHMENT, 0, 0);
    glNamedFramebufferTextureLayer(gl->framebuffer, attachment, texture, level, layer);
    glNamedFramebufferDrawBuffer(gl->framebuffer, attachment == GL_DEPTH_ATTACHMENT ? GL_NONE : attachment);
    glViewport(0, 0, (GLsizei)size, (GLsizei)size);
}

void kiln_gl_target_layers(kiln_gl *gl, kiln_gl_image array, uint32_t first, uint32_t count)
{
    GLenum buffers[COLOR_ATTACHMENTS];
    for (uint32_t i = 0; i < count; i++) {
        buffers[i] = GL_COLOR_ATTACHMENT0 + i;
        glNamedFramebufferTextureLayer(gl->framebuffer, buffers[i], array.texture, 0, (GLint)(first + i));
    }
    detach(gl, count);
    glNamedFramebufferTexture(gl->framebuffer, GL_DEPTH_STENCIL_ATTACHMENT, 0, 0);
    glNamedFramebufferDrawBuffers(gl->framebuffer, (GLsizei)count, buffers);
    glViewport(0, 0, (GLsizei)array.shape.width, (GLsizei)array.shape.height);
}

void kiln_gl_clear(kiln_gl *gl, int index, float r, float g, float b, float a)
{
    glClearNamedFramebufferfv(gl->framebuffer, GL_COLOR, index, (GLfloat[]){ r, g, b, a });
}

void kiln_gl_clear_bytes(kiln_gl *gl, const uint8_t bytes[4])
{
    kiln_gl_clear(gl, 0, (float)bytes[0] / 255, (float)bytes[1] / 255, (float)bytes[2] / 255,
                  (float)bytes[3] / 255);
}

void kiln_gl_clear_depth(kiln_gl *gl)
{
    glClearNamedFramebufferfv(gl->framebuffer, GL_DEPTH, 0, (GLfloat[]){ 0 });
}

void kiln_gl_bind(GLuint unit, GLuint texture, GLuint sampler)
{
    glBindTextureUnit(unit, texture);
    glBindSampler(unit, sampler);
}

void kiln_gl_bind_range(kiln_gl *gl, GLuint unit, GLenum format, GLuint buffer, kiln_range range)
{
    if (!gl->ranges[unit])
        glCreateTextures(GL_TEXTURE_BUFFER, 1, &gl->ranges[unit]);
    if (range.bytes)
        glTextureBufferRange(gl->ranges[unit], format, buffer, (GLintptr)range.offset,
                             (GLsizeiptr)range.bytes);
    glBindTextureUnit(unit, range.bytes ? gl->ranges[unit] : 0);
}

void kiln_gl_uniforms(kiln_gl *gl, GLuint block, size_t offset, size_t size)
{
    glBindBufferRange(GL_UNIFORM_BUFFER, block, gl->stream, (GLintptr)offset, (GLsizeiptr)size);
}

bool kiln_gl_use(kiln_gl *gl, kiln_program_key key)
{
    return !gl->error->code && kiln_program_use(&gl->programs, &key, gl->error);
}

void kiln_gl_scissor(const kiln_rect *only)
{
    if (!only) {
        glDisable(GL_SCISSOR_TEST);
        return;
    }
    glEnable(GL_SCISSOR_TEST);
    glScissor(only->x0, only->y0, only->x1 - only->x0, only->y1 - only->y0);
}

void kiln_gl_fill(kiln_gl *gl, const kiln_rect *only)
{
    kiln_gl_scissor(only);
    glBindVertexArray(gl->no_vertices);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    kiln_gl_scissor(NULL);
}

void kiln_gl_fill_adding(kiln_gl *gl, const kiln_rect *only)
{
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    kiln_gl_fill(gl, only);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glDisable(GL_BLEND);
}
