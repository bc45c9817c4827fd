/* scene_passes.c: the passes that draw a view's surfaces. */
#include "debug_draw.h"

#include "passes.h"

#define GOLDEN_RATIO 1.618034F

static bool add_draws(kiln_view_context *v, kiln_pass_kind kind, kiln_draw_list draws)
{
    return !draws.count || kiln_view_add_pass(v, (kiln_pass){ kind, .draws = draws });
}

/* The parts and the sprites together, and then the sprites that lie over everything. */
static bool batch_surfaces(kiln_view_context *v, uint32_t features, kiln_draw_list *surfaces,
                           kiln_draw_list *on_top)
{
    kiln_sprite_queue *sprites = &v->recorder->sprites;
    const kiln_batch_plan plan = {
        .items = &v->recorder->items,
        .mode = v->mode,
        .view_features = features,
        .has_glass = v->mode == KILN_SHADE_COLOR && v->recorder->culler.found_glass,
        .sprites = sprites,
        .covered = &v->out.covered,
        .has_data_after = v->given->outputs & KILN_DATA_OUTPUTS && v->out.samples == 1 && !v->out.is_step
    };
    if (!kiln_debug_draw_add_sprites(v, &sprites->extra) ||
        !kiln_sprites_gather(sprites, v->scene, v->mask, &v->camera, v->frame) ||
        !kiln_view_batch(v, plan, surfaces))
        return false;
    *on_top = (kiln_draw_list){ surfaces->uniforms, .first = v->frame->draws.count };
    const bool drawn = kiln_sprites_draw(sprites, UINT64_MAX, features, v->frame, on_top, v->stats);
    v->stats->draws += on_top->count;
    return drawn;
}

static bool add_surfaces(kiln_view_context *v, uint32_t features)
{
    kiln_draw_list all, on_top;
    if (v->out.settings.blend_srgb) /* the background is blended with too */
        v->out.covered = kiln_rect_of_size(v->out.width, v->out.height);
    if (!batch_surfaces(v, features, &all, &on_top))
        return false;
    if (v->leaves_out_draws)
        all.count = all.opaque = on_top.count = 0;

    const kiln_draw_list opaque = { all.uniforms, all.first, all.opaque, all.opaque };
    const kiln_draw_list blended = { all.uniforms, all.first + all.opaque, all.count - all.opaque, 0 };
    /* The sky comes after the opaque things, so that it is worked out only where they leave room. */
    const kiln_pass sky = { KILN_PASS_SKY, .draws.uniforms = all.uniforms,
                            .sky = { features & KILN_VIEW_WITH(FOG), v->surroundings->background_blur > 0 } };
    return kiln_view_add_pass(v, (kiln_pass){ KILN_PASS_OPAQUE, .draws = opaque }) &&
           (v->out.background != KILN_BACKGROUND_ENVIRONMENT || kiln_view_add_pass(v, sky)) &&
           kiln_add_planar_shadow_pass(v) && add_draws(v, KILN_PASS_BLENDED, blended) &&
           kiln_debug_draw_add_wireframe(v) && add_draws(v, KILN_PASS_ON_TOP, on_top);
}

/* Merged triangles are written anew for each pass, which for very many would take too much memory. */
static bool has_many_triangles(const kiln_item_array *items, uint32_t passes)
{
    enum { MOST_MERGED = 1 << 23 };
    uint64_t indices = 0;
    kiln_array_for_each(const kiln_item, item, items)
        indices += item->mesh->index_count;
    return indices / 3 * passes > MOST_MERGED;
}

/* Each is shifted by a fraction of a pixel, on a lattice that covers the pixel evenly and is centred on it.
 */
static bool add_shifted_passes(kiln_view_context *v, uint32_t features)
{
    const uint32_t passes = v->out.settings.passes;
    const bool cpu_path = v->out.cpu_path && !has_many_triangles(&v->recorder->items, passes);
    for (uint32_t i = 0; i < passes; i++) {
        const float along = (float)i - (float)(passes - 1) / 2;
        kiln_camera camera = v->camera;
        camera.cx += along / (float)passes;
        camera.cy += remainderf(along * GOLDEN_RATIO, 1);
        kiln_view_context step = kiln_view_derive(v, &camera, KILN_A_LIGHTING | KILN_A(ACCUMULATED));
        step.out.cpu_path = cpu_path;
        step.uniforms.shift[0] = camera.cx - v->camera.cx;
        step.uniforms.shift[1] = camera.cy - v->camera.cy;
        step.uniforms.noise_phase = (float)i / (float)passes;
        if (!kiln_view_begin(&step) || !add_surfaces(&step, features | KILN_VIEW_WITH(SUPERSAMPLED)) ||
            !kiln_write_post_uniforms(&step) ||
            !kiln_view_add_pass(&step, (kiln_pass){ KILN_PASS_ACCUMULATE, .weight = 1 / (float)passes }))
            return false;
        kiln_view_end(&step);
        kiln_view_adopt(v, &step, KILN_A(ACCUMULATED));
        v->out.covered = kiln_rect_join(v->out.covered, step.out.covered);
    }
    v->out.attachments[KILN_ATTACHMENT_HDR] = v->out.attachments[KILN_ATTACHMENT_ACCUMULATED];
    return true;
}

static uint32_t features_of(const kiln_view_context *v)
{
    const kiln_settings *settings = &v->out.settings;
    const bool fog = v->surroundings->fog_density > 0 && v->mode == KILN_SHADE_COLOR;
    const bool indirect = !box_is_empty(v->probes.region) && (settings->indirect || settings->occlusion);
    const bool ambient = largest3(load3(v->uniforms.ambient)) > 0;
    return (v->out.environment ? KILN_VIEW_WITH(ENVIRONMENT) : 0) | (ambient ? KILN_VIEW_WITH(AMBIENT) : 0) |
           (fog ? KILN_VIEW_WITH(FOG) : 0) |
           (v->out.background == KILN_BACKGROUND_TRANSPARENT ? KILN_VIEW_WITH(TRANSPARENT) : 0) |
           (v->out.samples > 1 ? KILN_VIEW_WITH(MULTISAMPLED) : 0) |
           (settings->blend_srgb ? KILN_VIEW_WITH(SRGB_BLENDING) : 0) |
           (settings->anisotropy > 1 && v->recorder->device->software ? KILN_VIEW_WITH(TWO_TAPS) : 0) |
           (indirect ? KILN_VIEW_WITH(INDIRECT) : 0) |
           (indirect && settings->indirect == KILN_INDIRECT_TRACED ? KILN_VIEW_WITH(TRACED) : 0) |
           (indirect && v->probes.has_reflections ? KILN_VIEW_WITH(REFLECTIONS) : 0);
}

static bool add_lit_passes(kiln_view_context *v, bool has_ground)
{
    kiln_item_array *items = &v->recorder->items;
    uint32_t features = features_of(v);
    /* If only the ground has indirect light, nothing else need be drawn for that. */
    kiln_item_array receivers = *items;
    if (has_ground && !(features & KILN_VIEW_WITH(INDIRECT))) {
        receivers.items += receivers.count - 1;
        receivers.count = 1;
    }
    if ((has_ground || features & KILN_VIEW_WITH(INDIRECT)) && !kiln_add_indirect_passes(v, &receivers))
        return false;
    return kiln_view_gather_lights(v) && kiln_add_shadow_passes(v) &&
           kiln_lighting_record(&v->recorder->lighting, &v->camera, v->frame, &v->out, &v->uniforms,
                                &features) &&
           (v->out.settings.passes > 1 ? add_shifted_passes(v, features) : add_surfaces(v, features));
}

bool kiln_add_scene_passes(kiln_view_context *v)
{
    kiln_item_array *items = &v->recorder->items;
    const bool has_ground =
        v->probes.groups && v->out.settings.shadows && kiln_view_has_ground(v->surroundings);
    if (has_ground && !kiln_ground_add(&v->recorder->ground, load4(v->surroundings->ground), v->probes.region,
                                       v->camera.eye, items))
        return false;
    const bool added = add_lit_passes(v, has_ground);
    items->count -= has_ground;
    return added;
}
