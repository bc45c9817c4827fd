#include "object.h"
#include "custom.h"
#include "driver_lock.h"
#include "environment.h"
#include "format.h"
#include "mipmap.h"

#include <stdlib.h>

enum { CLEARED_AT_ONCE = 1 << 20 }; /* pixels */

kiln_gl_format kiln_gl_format_of(uint32_t format)
{
    static const kiln_gl_format formats[] = {
        [KILN_FORMAT_SRGBA8] = { GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE },
        [KILN_FORMAT_RGBA8] = { GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE },
        [KILN_FORMAT_R8] = { GL_R8, GL_RED, GL_UNSIGNED_BYTE },
        [KILN_FORMAT_RGBA32F] = { GL_RGBA32F, GL_RGBA, GL_FLOAT },
        [KILN_FORMAT_RGB32F] = { GL_RGBA32F, GL_RGB, GL_FLOAT }, /* three channels cannot be drawn into */
        [KILN_FORMAT_R32F] = { GL_R32F, GL_RED, GL_FLOAT },
        [KILN_FORMAT_R32U] = { GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT },
    };
    return formats[format];
}

/* A software driver takes its memory from our heap, and most likely where we have just given some back, if
 * that has room for its padding too. */
static void prepare_heap(const kiln_texture_desc *desc, bool has_mipmaps)
{
    enum { ROW_PADDING_BYTES = 128, PADDING_ROWS = 8 };
    const size_t row_bytes = kiln_pixel_bytes(desc->format) * desc->width + ROW_PADDING_BYTES;
    const size_t bytes = row_bytes * (desc->height + PADDING_ROWS) / 3 * (has_mipmaps ? 4 : 3);
    void *room = malloc(bytes);
    kiln_driver_unlock();
    kiln_populate(room, bytes);
    kiln_driver_lock();
    free(room);
}

static void store_texture(kiln_gl *gl, kiln_object *object, const kiln_texture_desc *desc)
{
    const kiln_gl_format format = kiln_gl_format_of(desc->format);
    const uint32_t levels =
        desc->flags & KILN_TEXTURE_NO_MIPMAPS ? 1 : kiln_full_levels(desc->width, desc->height);
    if (gl->device.software)
        prepare_heap(desc, levels > 1);
    object->format = desc->format;
    object->image = kiln_gl_image_create(
        (kiln_image_shape){ format.stored, desc->width, desc->height, .levels = levels });
    if (!object->image.texture) {
        kiln_error_format(gl->error, KILN_ERR_MEMORY, "the device has no room for a texture of %ux%u",
                          desc->width, desc->height);
        return;
    }
    kiln_gl_swizzle(object->image);
    /* In bands, since Mesa keeps every context waiting meanwhile. */
    const uint32_t band = KILN_MAX(CLEARED_AT_ONCE / desc->width, 1);
    for (uint32_t y = 0; y < desc->height; y += band) {
        kiln_driver_share();
        glClearTexSubImage(object->image.texture, 0, 0, (GLint)y, 0, (GLsizei)desc->width,
                           (GLsizei)KILN_MIN(band, desc->height - y), 1, format.layout, format.type,
                           (float[4]){ 0 });
    }
    object->stale = (kiln_rect){ 0, 0, (int32_t)desc->width, (int32_t)desc->height };
}

static void write_texture(kiln_gl *gl, kiln_object *object, const kiln_texture_write *write)
{
    const kiln_gl_format format = kiln_gl_format_of(object->format);
    const kiln_rect rect = { (int32_t)write->x, (int32_t)write->y, (int32_t)(write->x + write->width),
                             (int32_t)(write->y + write->height) };
    if (!object->image.texture) {
        kiln_error_format(gl->error, KILN_ERR_MEMORY, "the device had no room for this texture");
        return;
    }
    glTextureSubImage2D(object->image.texture, 0, rect.x0, rect.y0, (GLsizei)write->width,
                        (GLsizei)write->height, format.layout, format.type, write->pixels.data);
    object->stale = kiln_rect_join(object->stale, rect);
}

void kiln_object_refresh_on_arrival(kiln_gl *gl, const kiln_op *op)
{
    kiln_object *object = kiln_object_get(gl, op->id);
    const kiln_texture_write *write = &op->texture_write;
    if (object->has_arrived || write->y + write->height != object->image.shape.height)
        return;
    object->has_arrived = true;
    kiln_object_refresh(gl, object);
}

static void store_picture(kiln_gl *gl, kiln_object *object, const kiln_texture_desc *picture)
{
    if (picture->width == object->image.shape.width && picture->height == object->image.shape.height)
        return;
    glDeleteTextures(1, &object->image.texture);
    object->image = KILN_NO_IMAGE;
    if (picture->width)
        store_texture(gl, object, picture);
}

static void store_target(kiln_gl *gl, kiln_object *object, const kiln_texture_desc *picture)
{
    static const char none[KILN_EYES + 1][KILN_EYE_BYTES];
    if (!(object->target = calloc(1, sizeof *object->target))) {
        kiln_error_format(gl->error, KILN_ERR_MEMORY, "out of memory");
        return;
    }
    object->target->references = 1;
    glCreateBuffers(1, &object->target->eyes);
    glNamedBufferStorage(object->target->eyes, sizeof none, none, 0);
    store_picture(gl, object, picture);
}

static bool add_glyph_pages(kiln_gl *gl, uint32_t count)
{
    const kiln_gl_image old = gl->glyphs;
    const kiln_gl_image grown = kiln_gl_image_create(
        (kiln_image_shape){ GL_RGBA8, KILN_GLYPH_PAGE_SIDE, KILN_GLYPH_PAGE_SIDE, .layers = count });
    if (!grown.texture) {
        kiln_error_format(gl->error, KILN_ERR_MEMORY, "the device has no room for more glyphs");
        return false;
    }
    if (old.texture)
        glCopyImageSubData(old.texture, GL_TEXTURE_2D_ARRAY, 0, 0, 0, 0, grown.texture, GL_TEXTURE_2D_ARRAY,
                           0, 0, 0, 0, KILN_GLYPH_PAGE_SIDE, KILN_GLYPH_PAGE_SIDE, (GLsizei)old.shape.layers);
    glDeleteTextures(1, &old.texture);
    gl->glyphs = grown;
    return true;
}

static void store_glyph(kiln_gl *gl, const kiln_frame *frame, const kiln_glyph_op *op)
{
    uint32_t pages = 1;
    while (pages <= op->page)
        pages *= 2;
    if (pages <= gl->glyphs.shape.layers || add_glyph_pages(gl, pages))
        glTextureSubImage3D(gl->glyphs.texture, 0, (GLint)op->x, (GLint)op->y, (GLint)op->page,
                            (GLsizei)op->width, (GLsizei)op->height, 1, GL_BGRA, GL_UNSIGNED_BYTE,
                            kiln_buffer_at(&frame->uploads, op->upload));
}

static void apply(kiln_gl *gl, const kiln_frame *frame, const kiln_op *op, kiln_object *object)
{
    switch (op->type) {
    case KILN_OP_MESH:
        for (size_t i = 0; i < KILN_MESH_BUFFERS; i++)
            object->buffers[i] = kiln_gl_buffer_create(op->mesh_bytes[i]);
        break;
    case KILN_OP_MESH_WRITE:
        glNamedBufferSubData(object->buffers[op->mesh_write.buffer], (GLintptr)op->mesh_write.offset,
                             (GLsizeiptr)op->mesh_write.bytes,
                             kiln_buffer_at(&frame->uploads, op->mesh_write.upload));
        break;
    case KILN_OP_TEXTURE: store_texture(gl, object, &op->texture); break;
    case KILN_OP_TEXTURE_WRITE: write_texture(gl, object, &op->texture_write); break;
    case KILN_OP_GLYPH: store_glyph(gl, frame, &op->glyph); break;
    case KILN_OP_ENVIRONMENT:
        op->job->sky = kiln_environment_build(
            gl, object, op->panorama ? &kiln_object_get(gl, op->panorama)->image : NULL);
        break;
    case KILN_OP_TARGET: store_target(gl, object, &op->texture); break;
    case KILN_OP_TARGET_RESIZE: store_picture(gl, object, &op->texture); break;
    case KILN_OP_SHADER:
        object->custom = kiln_custom_create(&gl->programs, frame, &op->shader, gl->error);
        break;
    }
}

void kiln_object_apply(kiln_gl *gl, const kiln_frame *frame, const kiln_op *op)
{
    const bool edits = op->type == KILN_OP_MESH_WRITE || op->type == KILN_OP_TEXTURE_WRITE ||
                       op->type == KILN_OP_TARGET_RESIZE;
    kiln_object *object = !op->id ? kiln_object_get(gl, 0)
                          : edits ? kiln_object_edit(gl, op->id)
                                  : kiln_object_create(gl, op->id);
    if (object)
        apply(gl, frame, op, object);
    kiln_gl_check(gl->error);
}

kiln_gl_image *kiln_kept_image(kiln_gl *gl, kiln_attachment attachment)
{
    return &gl->target->kept[attachment];
}

void kiln_eye_bind(kiln_gl *gl, GLenum kind, GLuint block)
{
    glBindBufferRange(kind, block, gl->target->eyes, (GLintptr)gl->view->eye * KILN_EYE_BYTES,
                      KILN_EYE_BYTES);
}

/* Another worker may be waiting for the lock, so this does not pause. */
void kiln_object_refresh(kiln_gl *gl, kiln_object *object)
{
    kiln_driver_lock_with(&object->lock);
    if (!kiln_rect_is_empty(object->stale)) {
        gl->pieces.pauses_barred++;
        kiln_mipmaps_draw(gl, object->image, 0, &object->stale);
        gl->pieces.pauses_barred--;
        glFlush();
        if (!gl->error->code)
            object->stale = (kiln_rect){ 0 };
    }
    pthread_mutex_unlock(&object->lock);
}
