/* scene_passes.c: the passes that draw a view's surfaces. */
#include "debug_draw.h"
#include "passes.h"

static bool add_draws(kiln_view_context *v, kiln_pass_kind kind, kiln_draw_list draws)
{
    return !draws.count || kiln_view_add_pass(v, (kiln_pass){ kind, .draws = draws });
}

/* The parts and the sprites together, and then the sprites that lie over everything. */
static bool batch_surfaces(kiln_view_context *v, uint32_t features, kiln_draw_list *surfaces,
                           kiln_draw_list *on_top)
{
    kiln_sprite_queue *sprites = &v->recorder->sprites;
    const kiln_batch_plan plan = { .items = &v->recorder->items,
                                   .mode = v->mode,
                                   .view_features = features,
                                   .has_glass =
                                       v->mode == KILN_SHADE_COLOR && v->recorder->culler.found_glass,
                                   .sprites = sprites,
                                   .covered = &v->out.covered };
    if (!kiln_debug_draw_add_sprites(v, &sprites->extra) ||
        !kiln_sprites_gather(sprites, v->scene, v->mask, &v->camera, v->frame) ||
        !kiln_view_batch(v, plan, surfaces))
        return false;
    *on_top = (kiln_draw_list){ surfaces->uniforms, .first = v->frame->draws.count };
    const bool drawn = kiln_sprites_draw(sprites, UINT64_MAX, features, v->frame, on_top, v->stats);
    v->stats->draws += on_top->count;
    return drawn;
}

bool kiln_add_scene_passes(kiln_view_context *v)
{
    kiln_lighting *lighting = &v->recorder->lighting;
    const bool fog = v->surroundings->fog_density > 0 && v->mode == KILN_SHADE_COLOR;
    uint32_t features = (v->out.environment ? KILN_VIEW_WITH(ENVIRONMENT) : 0) |
                        (fog ? KILN_VIEW_WITH(FOG) : 0) |
                        (v->out.background == KILN_BACKGROUND_TRANSPARENT ? KILN_VIEW_WITH(TRANSPARENT) : 0) |
                        (v->out.samples > 1 ? KILN_VIEW_WITH(MULTISAMPLED) : 0);
    if (v->out.settings.blend_srgb) {
        features |= KILN_VIEW_WITH(SRGB_BLENDING);
        v->out.covered =
            kiln_rect_of_size(v->out.width, v->out.height); /* the background is blended with too */
    }
    kiln_draw_list all, on_top;
    if (!kiln_lighting_gather(lighting, v->scene, v->mask, v->lights, &v->camera) ||
        !kiln_add_shadow_passes(v) ||
        !kiln_lighting_record(lighting, &v->camera, v->frame, &v->out, &v->uniforms, &features) ||
        !batch_surfaces(v, features, &all, &on_top))
        return false;
    if (v->leaves_out_draws)
        all.count = all.opaque = on_top.count = 0;
    const kiln_draw_list opaque = { all.uniforms, all.first, all.opaque, all.opaque };
    const kiln_draw_list blended = { all.uniforms, all.first + all.opaque, all.count - all.opaque, 0 };
    /* The sky comes after the opaque things, so that it is worked out only where they leave room. */
    const bool sky = v->out.background == KILN_BACKGROUND_ENVIRONMENT;
    return kiln_view_add_pass(v, (kiln_pass){ KILN_PASS_OPAQUE, .draws = opaque }) &&
           (!sky ||
            kiln_view_add_pass(v, (kiln_pass){ KILN_PASS_SKY, .draws.uniforms = all.uniforms,
                                               .sky = { fog, v->surroundings->background_blur > 0 } })) &&
           kiln_add_planar_shadow_pass(v) && add_draws(v, KILN_PASS_BLENDED, blended) &&
           kiln_debug_draw_add_wireframe(v) && add_draws(v, KILN_PASS_ON_TOP, on_top);
}

bool kiln_add_data_pass(kiln_view_context *v, uint32_t outputs)
{
    kiln_pass pass = { KILN_PASS_DATA, .uses.writes = (outputs & KILN_OUTPUT_DEPTH ? KILN_A(DEPTH) : 0) |
                                                      (outputs & KILN_OUTPUT_IDS ? KILN_A(IDS) : 0) |
                                                      (outputs & KILN_OUTPUT_NORMALS ? KILN_A(NORMALS) : 0) };
    return !pass.uses.writes ||
           (kiln_view_batch_data(v, &v->recorder->items, NULL, &pass.draws) && kiln_view_add_pass(v, pass));
}
