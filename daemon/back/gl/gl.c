#include "cost.h"
#include "driver_lock.h"
#include "loops.h"
#include "versions.h"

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

void kiln_gl_init(kiln_gl *gl)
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
    kiln_gl_scissor(gl, NULL);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);

    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glVertexAttrib4f(KILN_COLORS, 1, 1, 1, 1); /* for tinted instances of a mesh with no colours */
}

/* What other contexts could share would outlive this one. */
void kiln_gl_finish(kiln_gl *gl)
{
    const GLuint samplers[] = { gl->nearest,         gl->linear, gl->trilinear, gl->zero_border,
                                gl->nearest_or_zero, gl->around, gl->comparing };
    glDeleteSamplers(KILN_LENGTH(samplers), samplers);
    for (size_t i = 0; i < KILN_ANISOTROPIES; i++)
        glDeleteSamplers(KILN_SAMPLER_KINDS, gl->samplers[i]);
    glDeleteTextures(2, (GLuint[]){ gl->albedo_table.texture, gl->glyphs.texture });
    glDeleteBuffers(1, &gl->dispatch);
    kiln_pieces_begin(&gl->pieces, NULL, NULL);
    kiln_programs_finish(&gl->programs);
    kiln_array_finish(&gl->attachments);
}

bool kiln_gl_wait(GLsync fence, uint64_t timeout_ns)
{
    if (glClientWaitSync(fence, 0, 0) != GL_TIMEOUT_EXPIRED)
        return true;
    if (!timeout_ns)
        return false;
    kiln_driver_unlock();
    const bool is_done = glClientWaitSync(fence, 0, timeout_ns) != GL_TIMEOUT_EXPIRED;
    kiln_driver_lock();
    return is_done;
}

void kiln_gl_check(kiln_error *error)
{
    kiln_driver_share();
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
    glBindBuffersBase(GL_SHADER_STORAGE_BUFFER, 0, 5, NULL);
}

GLuint kiln_gl_buffer_create(size_t bytes)
{
    GLuint buffer;
    GLint64 stored = 0;
    glCreateBuffers(1, &buffer);
    glNamedBufferStorage(buffer, (GLsizeiptr)KILN_MAX(bytes, 1), NULL, GL_DYNAMIC_STORAGE_BIT);
    glGetNamedBufferParameteri64v(buffer, GL_BUFFER_SIZE, &stored);
    if (!stored)
        glDeleteBuffers(1, &buffer);
    return stored ? buffer : 0;
}

void kiln_gl_swizzle(kiln_gl_image image)
{
    if (image.shape.format == GL_R8 || image.shape.format == GL_R32F)
        glTextureParameteriv(image.texture, GL_TEXTURE_SWIZZLE_RGBA,
                             (GLint[]){ GL_RED, GL_RED, GL_RED, GL_ONE });
}

void kiln_gl_copy_levels(kiln_gl_image from, kiln_gl_image to)
{
    const GLenum kind = from.shape.samples > 1 ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D;
    for (GLint level = 0; level < (GLint)KILN_MAX(from.shape.levels, 1); level++)
        glCopyImageSubData(from.texture, kind, level, 0, 0, 0, to.texture, kind, level, 0, 0, 0,
                           (GLsizei)KILN_MAX(from.shape.width >> level, 1),
                           (GLsizei)KILN_MAX(from.shape.height >> level, 1), 1);
}

kiln_gl_image kiln_gl_acquire(kiln_gl *gl, kiln_image_shape shape)
{
    const kiln_gl_image image = kiln_pool_acquire(&gl->pool, shape);
    if (!image.texture)
        kiln_error_format(gl->error, KILN_ERR_MEMORY, "the device has no room for an image of %ux%u",
                          shape.width, shape.height);
    return image;
}

static void set_viewport(kiln_gl *gl, uint32_t width, uint32_t height, uint32_t samples)
{
    gl->viewport = kiln_rect_of_size(width, height);
    gl->samples = KILN_MAX(samples, 1);
    glViewport(0, 0, (GLsizei)width, (GLsizei)height);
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
    set_viewport(gl, shape->width, shape->height, shape->samples);
}

void kiln_gl_target_layer(kiln_gl *gl, GLenum attachment, GLuint texture, GLint level, GLint layer,
                          uint32_t size)
{
    detach(gl, 0);
    glNamedFramebufferTexture(gl->framebuffer, GL_DEPTH_STENCIL_ATTACHMENT, 0, 0);
    glNamedFramebufferTextureLayer(gl->framebuffer, attachment, texture, level, layer);
    glNamedFramebufferDrawBuffer(gl->framebuffer, attachment == GL_DEPTH_ATTACHMENT ? GL_NONE : attachment);
    set_viewport(gl, size, size, 1);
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
    set_viewport(gl, array.shape.width, array.shape.height, 1);
}

void kiln_gl_clear(kiln_gl *gl, int index, float r, float g, float b, float a)
{
    kiln_pieces_spend(gl, kiln_clear_ns(gl));
    glClearNamedFramebufferfv(gl->framebuffer, GL_COLOR, index, (GLfloat[]){ r, g, b, a });
}

void kiln_gl_clear_bytes(kiln_gl *gl, const uint8_t bytes[4])
{
    kiln_gl_clear(gl, 0, (float)bytes[0] / 255, (float)bytes[1] / 255, (float)bytes[2] / 255,
                  (float)bytes[3] / 255);
}

void kiln_gl_clear_depth(kiln_gl *gl)
{
    kiln_pieces_spend(gl, kiln_clear_ns(gl));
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
    return kiln_gl_use_custom(gl, key, 0);
}

bool kiln_gl_use_custom(kiln_gl *gl, kiln_program_key key, uint32_t shader)
{
    kiln_custom *custom = kiln_object_get(gl, shader)->custom;
    const uint32_t built = gl->programs.built_count;
    kiln_driver_share();
    key.custom = custom ? custom->source : NULL;
    if (gl->error->code || !kiln_program_use(&gl->programs, &key, gl->error) ||
        (kiln_program_has_loops(&key) && !kiln_loops_bind(gl, custom)))
        return false;
    gl->pieces.cost = kiln_program_cost(gl, &key, custom);
    if (custom && gl->programs.built_count != built)
        kiln_pieces_go_carefully(&gl->pieces);
    return true;
}

void kiln_gl_scissor(kiln_gl *gl, const kiln_rect *only)
{
    gl->scissor = only ? *only : KILN_EVERYWHERE;
    if (!only) {
        glDisable(GL_SCISSOR_TEST);
        return;
    }
    glEnable(GL_SCISSOR_TEST);
    glScissor(only->x0, only->y0, only->x1 - only->x0, only->y1 - only->y0);
}

static double count_filled(const kiln_gl *gl, const void *context, kiln_draw_part part)
{
    (void)context, (void)part;
    return kiln_rect_area(kiln_rect_clip(gl->viewport, gl->scissor));
}

static void issue_fill(const void *context, kiln_draw_part part)
{
    (void)context, (void)part;
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

void kiln_gl_fill(kiln_gl *gl, const kiln_rect *only)
{
    kiln_gl_scissor(gl, only);
    glBindVertexArray(gl->no_vertices);
    kiln_pieces_issue(gl, &(kiln_divisible_draw){ count_filled, issue_fill, NULL, 1 },
                      (kiln_draw_part){ 0, 1, 0, 1 });
    kiln_gl_scissor(gl, NULL);
}

void kiln_gl_fill_adding(kiln_gl *gl, const kiln_rect *only)
{
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    kiln_gl_fill(gl, only);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glDisable(GL_BLEND);
}
