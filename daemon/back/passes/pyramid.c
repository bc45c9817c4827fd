#include "pyramid.h"

enum { FIRST_LEVEL = 2, LEVELS = 16 };
enum { IS_DOWN_UNIFORM };

static kiln_gl_image empty_level(kiln_gl *gl, kiln_image_shape shape)
{
    const kiln_gl_image level = kiln_gl_acquire(gl, shape);
    kiln_gl_target(gl, &level, 1, KILN_NO_IMAGE);
    kiln_gl_clear(gl, 0, 0, 0, 0, 0);
    return level;
}

/* Every step adds, since a software driver would compile the program again for one that did not. */
static void add_to_level(kiln_gl *gl, kiln_gl_image level, kiln_gl_image next, bool is_down)
{
    if (!kiln_gl_use(gl, (kiln_program_key){ .file = "post/pyramid.frag" }))
        return;
    glUniform1i(IS_DOWN_UNIFORM, is_down);
    kiln_gl_bind(0, next.texture, gl->zero_border);
    kiln_gl_target(gl, &level, 1, KILN_NO_IMAGE);
    kiln_gl_fill_adding(gl, NULL);
}

kiln_gl_image kiln_pyramid_blur(kiln_gl *gl, kiln_gl_image quarter, uint32_t depth, bool glow)
{
    kiln_gl_image levels[LEVELS] = { [FIRST_LEVEL] = quarter };
    for (uint32_t k = FIRST_LEVEL + 1; k <= depth; k++) {
        const kiln_image_shape finer = levels[k - 1].shape;
        levels[k] = empty_level(
            gl, (kiln_image_shape){ finer.format, (finer.width + 1) / 2, .height = (finer.height + 1) / 2 });
        add_to_level(gl, levels[k], levels[k - 1], true);
    }
    for (uint32_t k = depth - 1; k >= FIRST_LEVEL; k--) {
        if (k > FIRST_LEVEL && !glow)
            kiln_pool_release(&gl->pool, levels[k]);
        if (k == FIRST_LEVEL || !glow)
            levels[k] = empty_level(gl, levels[k].shape);
        add_to_level(gl, levels[k], levels[k + 1], false);
        kiln_pool_release(&gl->pool, levels[k + 1]);
    }
    return levels[FIRST_LEVEL];
}
