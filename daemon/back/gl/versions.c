#include "versions.h"
#include "custom.h"
#include "driver_lock.h"

#include <stdlib.h>
#include <string.h>

#define NEVER UINT64_MAX

static kiln_object none = { .lock = PTHREAD_MUTEX_INITIALIZER };

static kiln_object *find(const kiln_gl *gl, uint32_t id)
{
    const kiln_frame_order order = gl->order;
    kiln_object *object = id < gl->objects->newest.count ? gl->objects->newest.items[id] : NULL;
    while (object &&
           (object->born > order.ticket || object->ends <= order.ticket || object->group != order.group))
        object = object->older;
    return object;
}

kiln_object *kiln_object_get(kiln_gl *gl, uint32_t id)
{
    if (!id)
        return &none;
    pthread_mutex_lock(&gl->objects->lock);
    kiln_object *object = find(gl, id);
    pthread_mutex_unlock(&gl->objects->lock);
    return object ? object : &none;
}

static void end_at(kiln_object_table *table, kiln_object *object, uint64_t ticket)
{
    if (object->ends == NEVER && ticket != NEVER) {
        object->next_ended = table->ended;
        table->ended = object;
        table->count--;
    }
    object->ends = ticket;
}

/* A later frame's version may be there already, and an id that another group has since been given. */
static bool insert(kiln_gl *gl, kiln_object *object)
{
    kiln_object_table *table = gl->objects;
    if (object->id >= table->newest.count && !kiln_array_resize(&table->newest, (size_t)object->id + 1))
        return false;
    kiln_object *replaced = find(gl, object->id), **place = &table->newest.items[object->id];
    table->count++;
    for (; *place && (*place)->born > object->born; place = &(*place)->older)
        if ((*place)->group == object->group)
            end_at(table, object, (*place)->born);
    if (replaced)
        end_at(table, replaced, object->born);
    object->older = *place;
    *place = object;
    return true;
}

kiln_object *kiln_object_create(kiln_gl *gl, uint32_t id)
{
    kiln_object *object = malloc(sizeof *object);
    if (object)
        *object = (kiln_object){ .lock = PTHREAD_MUTEX_INITIALIZER,
                                 .id = id,
                                 .group = gl->order.group,
                                 .born = gl->order.ticket,
                                 .ends = NEVER };
    pthread_mutex_lock(&gl->objects->lock);
    const bool inserted = object && insert(gl, object);
    pthread_mutex_unlock(&gl->objects->lock);
    if (inserted)
        return object;
    free(object);
    kiln_error_format(gl->error, KILN_ERR_MEMORY, "out of memory");
    return NULL;
}

static void release_target(kiln_target_state *target)
{
    if (!target || --target->references)
        return;
    glDeleteBuffers(1, &target->eyes);
    for (size_t i = 0; i < KILN_ATTACHMENTS; i++)
        glDeleteTextures(1, &target->kept[i].texture);
    free(target);
}

static void delete_content(kiln_object *object)
{
    glDeleteBuffers(KILN_MESH_BUFFERS, object->buffers);
    glDeleteTextures(5, (GLuint[]){ object->image.texture, object->whole.radiance, object->whole.irradiance,
                                    object->sunless.radiance, object->sunless.irradiance });
    release_target(object->target);
    kiln_custom_release(object->custom);
}

static GLuint copy_buffer(GLuint from)
{
    GLint64 bytes = 0;
    glGetNamedBufferParameteri64v(from, GL_BUFFER_SIZE, &bytes);
    const GLuint copy = kiln_gl_buffer_create((size_t)bytes);
    if (copy)
        glCopyNamedBufferSubData(from, copy, 0, 0, (GLsizeiptr)bytes);
    return copy;
}

/* Of a mesh, a texture or a target. No other kind changes. */
static void copy_object(kiln_object *from, kiln_object *to)
{
    for (size_t i = 0; i < KILN_MESH_BUFFERS; i++)
        to->buffers[i] = from->buffers[i] ? copy_buffer(from->buffers[i]) : 0;
    kiln_driver_lock_with(&from->lock);
    to->image = from->image.texture ? kiln_gl_image_create(from->image.shape) : KILN_NO_IMAGE;
    if (to->image.texture)
        kiln_gl_copy_levels(from->image, to->image);
    to->stale = from->stale;
    pthread_mutex_unlock(&from->lock);
    to->format = from->format;
    to->has_arrived = from->has_arrived;
    if (to->image.texture)
        kiln_gl_swizzle(to->image);
    if ((to->target = from->target))
        to->target->references++;
}

kiln_object *kiln_object_edit(kiln_gl *gl, uint32_t id)
{
    kiln_object *object = kiln_object_get(gl, id);
    if (object == &none) {
        kiln_error_format(gl->error, KILN_ERR_MEMORY, "the device had no room for it");
        return NULL;
    }
    if (!kiln_timeline_has_readers(gl->timeline, object->group, object->born, gl->order.ticket, gl->issued))
        return object;
    /* Copied first, since the old one may be deleted as soon as it has ended. */
    kiln_object content = { 0 };
    copy_object(object, &content);
    kiln_object *copy = kiln_object_create(gl, id);
    if (copy) {
        memcpy(copy, &content, offsetof(kiln_object, lock));
        copy->stale = content.stale;
    } else {
        delete_content(&content);
    }
    return copy;
}

void kiln_object_delete(kiln_gl *gl, uint32_t id)
{
    pthread_mutex_lock(&gl->objects->lock);
    kiln_object *object = find(gl, id);
    const bool is_target = object && object->target;
    if (object)
        end_at(gl->objects, object, gl->order.ticket + 1);
    pthread_mutex_unlock(&gl->objects->lock);
    if (is_target)
        kiln_pool_forget(&gl->pool, id);
}

/* Takes out of the table those that can go, as a list. */
static kiln_object *take_unread(kiln_gl *gl)
{
    kiln_object *taken = NULL;
    for (kiln_object **link = &gl->objects->ended, *object; (object = *link);) {
        if (kiln_timeline_has_readers(gl->timeline, object->group, object->born, object->ends, gl->issued)) {
            link = &object->next_ended;
            continue;
        }
        kiln_object **place = &gl->objects->newest.items[object->id];
        while (*place != object)
            place = &(*place)->older;
        *place = object->older;
        *link = object->next_ended;
        object->next_ended = taken;
        taken = object;
    }
    return taken;
}

void kiln_objects_reap(kiln_gl *gl)
{
    pthread_mutex_lock(&gl->objects->lock);
    kiln_object *taken = take_unread(gl);
    pthread_mutex_unlock(&gl->objects->lock);
    for (kiln_object *object; (object = taken); free(object)) {
        taken = object->next_ended;
        delete_content(object);
    }
}

void kiln_object_table_finish(kiln_object_table *table)
{
    kiln_array_for_each(kiln_object *, newest, &table->newest)
        for (kiln_object *object; (object = *newest); free(object)) {
            *newest = object->older;
            delete_content(object);
        }
    kiln_array_finish(&table->newest);
}
