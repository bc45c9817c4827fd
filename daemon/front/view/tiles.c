#include "tiles.h"

enum {
    USUAL_SIDE = 8192, /* with its margins */
    OVERVIEW_SIDE = 2048,
    LEAST_MARGIN = 64,  /* for outlines, ambient occlusion and denoising */
    REACH_IN_TEXELS = 3 /* of bloom, in those of its coarsest level */
};

kiln_status kiln_tiles_check(const kiln_view_context *v, kiln_error *err)
{
    const kiln_settings *settings = &v->out.settings;
    const char *obstacle = v->given->desc.effect.id                            ? "an effect"
                           : kiln_operators[settings->tone_operator].surrounds ? "a local tone operator"
                                                                               : NULL;
    kiln_array_for_each(const kiln_overlay_item, item, &v->scene->overlay.list)
        obstacle = !item->target.id || item->target.id == v->given->desc.target.id ? "text or 2D" : obstacle;
    return obstacle ? kiln_fail(err, KILN_ERR_LIMIT,
                                "view %u is %ux%u, and with %s it can be at most %u a side on this device",
                                v->out.number, v->out.width, v->out.height, obstacle,
                                v->recorder->device->max_side)
                    : KILN_OK;
}

static kiln_view_context seen_by(const kiln_view_context *v, kiln_camera camera)
{
    kiln_view_context part = *v;
    kiln_camera_derive(&camera);
    part.camera = camera;
    part.out.width = camera.width;
    part.out.height = camera.height;
    return part;
}

kiln_view_context kiln_tiles_overview(const kiln_view_context *v)
{
    kiln_camera camera = v->camera;
    const uint32_t shrink =
        KILN_MAX(camera.width, camera.height) / KILN_MIN(OVERVIEW_SIDE, v->recorder->device->max_side) + 1;
    camera.width = KILN_MAX(camera.width / shrink, 1);
    camera.height = KILN_MAX(camera.height / shrink, 1);
    const float across = (float)camera.width / (float)v->camera.width,
                down = (float)camera.height / (float)v->camera.height;
    camera.fx *= across;
    camera.cx *= across;
    camera.fy *= down;
    camera.cy *= down;
    return seen_by(v, camera);
}

/* Each starts on a texel of bloom's coarsest level, so that all have the same levels where they overlap. */
bool kiln_tiles_get(const kiln_view_context *v, uint32_t number, kiln_view_context *out)
{
    const int32_t side = (int32_t)KILN_MIN(USUAL_SIDE, v->recorder->device->max_side);
    const bool blooms = v->out.settings.tone.bloom_strength != 0;
    const int32_t texel =
        blooms ? KILN_MIN(1 << kiln_pyramid_depth(&v->out, v->out.settings.tone.bloom_radius), side / 16) : 8;
    const int32_t margin = KILN_MAX(REACH_IN_TEXELS * texel, LEAST_MARGIN),
                  step = (side - 2 * margin) / texel * texel;
    const kiln_rect all = kiln_rect_of_size(v->out.width, v->out.height);
    const int32_t columns = (all.x1 + step - 1) / step, x = (int32_t)number % columns * step,
                  y = (int32_t)number / columns * step;
    if (y >= all.y1)
        return false;
    const kiln_rect drawn =
        kiln_rect_clip(all, (kiln_rect){ x - margin, y - margin, x + step + margin, y + step + margin });
    kiln_camera camera = v->camera;
    camera.width = drawn.x1 - drawn.x0;
    camera.height = drawn.y1 - drawn.y0;
    camera.cx -= (float)drawn.x0;
    camera.cy -= (float)drawn.y0;
    *out = seen_by(v, camera);
    out->whole = &v->camera;
    out->out.tile = (kiln_tile){ v->out.width, v->out.height, drawn.x0, drawn.y0,
                                 kiln_rect_clip(all, (kiln_rect){ x, y, x + step, y + step }) };
    out->out.settings.tone.bloom_radius = 1.5F * (float)texel / (float)KILN_MIN(camera.width, camera.height);
    return true;
}
