#include "pyramid.h"

enum { FIRST_LEVEL = 2, LEVELS = 16 };

uint32_t kiln_pyramid_depth(const kiln_frame_view *view, float radius)
{
    const float reach = radius * (float)KILN_MIN(view->width, view->height);
    uint32_t depth = FIRST_LEVEL + 1;
    while ((float)(2U << depth) <= reach)
        depth++;
    return depth;
}

static kiln_gl_image draw_level(kiln_gl *gl, kiln_image_shape shape, const char *file, const char *defines)
{
    const kiln_gl_image level = kiln_gl_acquire(gl, shape);
    kiln_gl_target(gl, &level, 1, KILN_NO_IMAGE);
    if (kiln_gl_use(gl, (kiln_program_key){ .file = file, .defines = defines }))
        kiln_gl_fill(gl, NULL);
    return level;
}

kiln_gl_image kiln_pyramid_blur(kiln_gl *gl, kiln_gl_image quarter, uint32_t depth, bool glow)
{
    kiln_gl_image levels[LEVELS] = { [FIRST_LEVEL] = quarter };
    for (uint32_t k = FIRST_LEVEL + 1; k <= depth; k++) {
        const kiln_image_shape finer = levels[k - 1].shape;
        kiln_gl_bind(0, levels[k - 1].texture, gl->zero_border);
        levels[k] = draw_level(
            gl, (kiln_image_shape){ finer.format, (finer.width + 1) / 2, .height = (finer.height + 1) / 2 },
            "post/down.frag", NULL);
    }
    kiln_gl_image blurred = levels[depth];
    for (uint32_t k = depth - 1; k >= FIRST_LEVEL; k--) {
        const kiln_gl_image coarser = blurred;
        kiln_gl_bind(0, coarser.texture, gl->linear);
        kiln_gl_bind(1, levels[k].texture, gl->nearest);
        blurred = draw_level(gl, levels[k].shape, "post/up.frag",
                             glow && k > FIRST_LEVEL ? "#define ADDING true\n" : "#define ADDING false\n");
        kiln_pool_release(&gl->pool, coarser);
        if (k > FIRST_LEVEL)
            kiln_pool_release(&gl->pool, levels[k]);
    }
    return blurred;
}
