#include "pool.h"

#include <string.h>

/* An idle image goes after this many frames; but after only a few when a new one must be made, so that a
 * target that is resized every frame does not pile them up, or when the scene is changing. */
enum { FRAMES_KEPT = 256, FRAMES_KEPT_WHEN_SHORT = 8 };

typedef struct kiln_pool_entry {
    kiln_gl_image image;
    bool taken;
    uint32_t user; /* 0 once that target has gone */
    uint64_t frame;
} pool_entry;

kiln_gl_image kiln_gl_image_create(kiln_image_shape shape)
{
    kiln_gl_image image = { .shape = shape };
    glCreateTextures(shape.samples > 1 ? GL_TEXTURE_2D_MULTISAMPLE
                     : shape.layers    ? GL_TEXTURE_2D_ARRAY
                     : shape.is_cube   ? GL_TEXTURE_CUBE_MAP
                                       : GL_TEXTURE_2D,
                     1, &image.texture);
    if (shape.samples > 1)
        glTextureStorage2DMultisample(image.texture, shape.samples, shape.format, shape.width, shape.height,
                                      GL_TRUE);
    else if (shape.layers)
        glTextureStorage3D(image.texture, 1, shape.format, shape.width, shape.height, shape.layers);
    else
        glTextureStorage2D(image.texture, KILN_MAX(shape.levels, 1), shape.format, shape.width, shape.height);

    GLint stored = 0;
    glGetTextureParameteriv(image.texture, GL_TEXTURE_IMMUTABLE_FORMAT, &stored);
    if (!stored) {
        glDeleteTextures(1, &image.texture);
        image.texture = 0;
    }
    return image;
}

static void free_idle(kiln_pool *pool, uint64_t older_than)
{
    size_t kept = 0;
    kiln_array_for_each(pool_entry, entry, &pool->entries) {
        if (entry->taken || (entry->user && pool->frame - entry->frame <= older_than))
            pool->entries.items[kept++] = *entry;
        else
            glDeleteTextures(1, &entry->image.texture);
    }
    pool->entries.count = kept;
}

kiln_gl_image kiln_pool_acquire(kiln_pool *pool, kiln_image_shape shape)
{
    kiln_array_for_each(pool_entry, entry, &pool->entries)
        if (!entry->taken && memcmp(&entry->image.shape, &shape, sizeof shape) == 0) {
            *entry = (pool_entry){ entry->image, true, pool->user, pool->frame };
            return entry->image;
        }
    free_idle(pool, FRAMES_KEPT_WHEN_SHORT);
    pool_entry entry = { { .shape = shape }, true, pool->user, pool->frame };
    if (kiln_array_reserve(&pool->entries, 1))
        entry.image = kiln_gl_image_create(shape);
    if (entry.image.texture)
        kiln_array_append(&pool->entries, &entry, 1);
    return entry.image;
}

void kiln_pool_release(kiln_pool *pool, kiln_gl_image image)
{
    bool orphaned = false;
    kiln_array_for_each(pool_entry, entry, &pool->entries)
        if (entry->image.texture == image.texture) {
            entry->taken = false;
            orphaned = !entry->user;
        }
    if (orphaned)
        free_idle(pool, FRAMES_KEPT);
}

void kiln_pool_age(kiln_pool *pool)
{
    pool->frame++;
    free_idle(pool, FRAMES_KEPT);
}

void kiln_pool_trim(kiln_pool *pool)
{
    free_idle(pool, FRAMES_KEPT_WHEN_SHORT);
}

void kiln_pool_forget(kiln_pool *pool, uint32_t target)
{
    kiln_array_for_each(pool_entry, entry, &pool->entries)
        if (entry->user == target)
            entry->user = 0;
    free_idle(pool, FRAMES_KEPT);
}

void kiln_pool_finish(kiln_pool *pool)
{
    kiln_array_for_each(pool_entry, entry, &pool->entries)
        glDeleteTextures(1, &entry->image.texture);
    kiln_array_finish(&pool->entries);
}
