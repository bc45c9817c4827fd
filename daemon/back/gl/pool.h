/* pool.h: the images that a view needs only while it is drawn. Every target shares them, so a hundred
 * targets of one size cost the memory of one. What an image holds when it is taken is undefined. */
#pragma once

#include "buffer.h"

#include <GL/glew.h>

/* Zeros mean one sample, one level, and a plain 2D texture. */
typedef struct {
    GLenum format;
    uint32_t width, height, samples, levels, layers;
    uint32_t is_cube;
} kiln_image_shape;

/* What the texels of a picture stand for. */
typedef enum {
    KILN_PLAIN_PIXELS,
    KILN_CLIENT_PIXELS, /* a client's image, whose alpha is straight where a scene's is premultiplied */
    KILN_SHADED_PIXELS, /* those of a visibility buffer, in its order */
    KILN_COVERED_PIXELS /* only what the view covers has been drawn, and the rest stands for its background */
} kiln_image_content;

typedef struct {
    GLuint texture; /* 0 for none */
    kiln_image_shape shape;
    kiln_image_content content;
    bool is_kept; /* by a target, from frame to frame */
} kiln_gl_image;

typedef struct {
    KILN_ARRAY(struct kiln_pool_entry) entries;
    uint64_t frame;
    uint32_t user; /* the target being drawn */
} kiln_pool;

kiln_gl_image kiln_gl_image_create(kiln_image_shape shape);
kiln_gl_image kiln_pool_acquire(kiln_pool *pool, kiln_image_shape shape);
/* Accepts none, and an image that is not the pool's. */
void kiln_pool_release(kiln_pool *pool, kiln_gl_image image);
/* Counts a frame, and frees what has long gone unused. */
void kiln_pool_age(kiln_pool *pool);
/* Frees what this target was the last to use, as soon as it is given back. */
void kiln_pool_forget(kiln_pool *pool, uint32_t target);
/* Frees the images that the last few frames did without. */
void kiln_pool_trim(kiln_pool *pool);
void kiln_pool_finish(kiln_pool *pool);

static inline uint32_t kiln_full_levels(uint32_t width, uint32_t height)
{
    return 32 - __builtin_clz(width | height);
}
