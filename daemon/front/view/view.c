#include "view.h"
#include "debug_draw.h"
#include "portal.h"
#include "shadow.h"
#include "srgb.h"

static bool batch_casters(kiln_view_context *v, const kiln_camera *camera,
                          const kiln_planar_projection *flatten, kiln_pass *out, kiln_rect *covered)
{
    kiln_front *front = v->front;
    return kiln_view_context_cull(v, camera, true, flatten, &front->casters) &&
           kiln_view_context_batch(v, camera, &front->casters,
                                   flatten ? KILN_WITH(PLANE_PASS) : KILN_WITH(DEPTH_PASS), out, covered);
}

static bool record_shadow_maps(kiln_view_context *v)
{
    kiln_lighting *lighting = &v->front->lighting;
    v->out.settings.shadow_size = kiln_shadow_size(lighting, v->out.settings.shadow_size);
    v->out.first_shadow = v->frame->shadows.count;
    kiln_array_for_each(view_light, light, &lighting->lights) {
        if (!(light->source->flags & KILN_LIGHT_SHADOWS))
            continue;
        shadow_map maps[KILN_MAPS_PER_LIGHT];
        const size_t count = kiln_shadow_plan(light->source, &v->front->scene, &v->camera, &v->front->items,
                                              v->out.settings.shadow_size, maps);
        if (v->out.shadow_count + count > KILN_MAX_SHADOW_MAPS) {
            v->front->batcher.job->timings.unshadowed++;
            continue;
        }
        light->data.first_map = (float)v->out.shadow_count;
        light->data.map_count = (float)count;
        for (size_t i = 0; i < count; i++, v->out.shadow_count++) {
            kiln_pass pass;
            if (!batch_casters(v, &maps[i].camera, NULL, &pass, NULL) ||
                !kiln_array_append(&v->frame->shadows, &pass, 1) ||
                !kiln_array_append(&lighting->shadows, &maps[i].data, 1))
                return false;
        }
    }
    return true;
}

/* Even one that has faded to nothing. */
static bool has_sun(const kiln_scene *scene)
{
    kiln_array_for_each(kiln_layer *const, layer, &scene->layers)
        kiln_array_for_each(const kiln_light, light, &(*layer)->lights)
            if (light->type == KILN_LIGHT_DIRECTIONAL)
                return true;
    return false;
}

static bool record_planar_shadow(kiln_view_context *v, const kiln_view *surroundings)
{
    const kiln_lighting *lighting = &v->front->lighting;
    if (surroundings->shadow_plane_opacity == 0 || (!lighting->suns && has_sun(&v->front->scene)))
        return true;
    f4 plane = load4(surroundings->shadow_plane);
    plane /= largest3(abs4(plane));
    plane /= length3(plane);
    plane = dot3(plane, v->camera.eye) + plane[3] < 0 ? -plane : plane;
    const f4 direction = lighting->suns ? kiln_light_direction(lighting->lights.items[0].source)
                                        : -normalize3(plane) * (f4){ 1, 1, 1, 0 };
    kiln_planar_projection flatten;
    if (!kiln_shadow_flatten(direction, plane, &flatten))
        return true;
    store4(v->uniforms.plane, plane + (f4){ 0, 0, 0, dot3(plane, v->camera.eye) });
    v->uniforms.plane_opacity = surroundings->shadow_plane_opacity;
    return batch_casters(v, &v->camera, &flatten, &v->out.plane, &v->out.covered);
}

/* The parts and the sprites together, and then the sprites that lie over everything. */
static bool record_surfaces(kiln_view_context *v, uint64_t features)
{
    kiln_front *front = v->front;
    kiln_timings *timings = &front->batcher.job->timings;
    v->lists = v->may_list && kiln_small_triangles_choose(&v->camera, &front->items);
    kiln_small_triangles_begin(&front->fine, &v->camera);
    if (!kiln_debug_draw_add_sprites(v, &front->sprites.extra) ||
        !kiln_sprites_gather(&front->sprites, &front->scene, &v->camera, v->frame) ||
        !kiln_view_context_batch(v, &v->camera, &front->items, features, &v->out.scene, &v->out.covered))
        return false;
    v->out.late = (kiln_pass){ v->out.scene.uniforms, v->frame->draws.count, 0, 0 };
    const bool drawn =
        kiln_sprites_draw(&front->sprites, UINT64_MAX, features, v->frame, &v->out.late, timings);
    timings->draws += v->out.late.count;
    return drawn;
}

/* Even a view that is not lit has its lights, which a custom shader may read. */
static bool record_scene(kiln_view_context *v, const kiln_view *surroundings, uint64_t features)
{
    kiln_front *front = v->front;
    const bool lit = !v->out.data_only && !(v->out.image && !v->out.effect),
               shadows = lit && v->out.settings.shadows;
    features |= (v->out.environment ? KILN_WITH(ENVIRONMENT) : 0) |
                (surroundings->fog_density > 0 && !features ? KILN_WITH(FOG) : 0) |
                (v->out.samples > 1 ? KILN_WITH(MULTISAMPLED) : 0);
    return kiln_lighting_gather(&front->lighting, &front->scene, &v->camera) &&
           (!shadows || !front->items.count || record_shadow_maps(v)) &&
           kiln_lighting_record(&front->lighting, &v->camera, v->frame, &v->out, &v->uniforms, &features) &&
           (!lit || record_surfaces(v, features)) && (!shadows || record_planar_shadow(v, surroundings));
}

/* First draws what lies beyond the nearest portal, if one is in sight, as a view of its own. */
static bool look(kiln_view_context *v, const kiln_view *surroundings, uint64_t features)
{
    kiln_pvs *pvs = &v->front->culler.pvs;
    if (!kiln_view_context_update_pvs(v, NULL))
        return false;
    const kiln_portal_view opening =
        v->out.data_only || v->out.image ? (kiln_portal_view){ 0 } : kiln_portal_open(pvs, &v->camera);
    if (!opening.number)
        return true;
    kiln_view_context beyond = *v;
    beyond.camera = opening.camera;
    beyond.out.width = opening.camera.width;
    beyond.out.height = opening.camera.height;
    beyond.out.samples = 1;
    beyond.may_list = false;
    if (!kiln_view_context_update_pvs(&beyond, &opening.exit) ||
        !kiln_view_context_cull(&beyond, &beyond.camera, false, NULL, &v->front->items) ||
        !record_scene(&beyond, surroundings, features) ||
        !kiln_array_append(&v->frame->portals, &beyond.out, 1) || !kiln_view_context_update_pvs(v, NULL))
        return false;
    v->out.portal = v->frame->portals.count;
    pvs->open_portal = opening.number;
    pvs->portal_map = opening.map;
    return true;
}

static void describe_surroundings(kiln_view_context *v, const kiln_view *view)
{
    kiln_view_uniforms *u = &v->uniforms;
    const float turn = fmodf(view->environment_rotation_deg, 360) * RADIANS_PER_DEGREE;
    u->environment_gain = exp2f(view->environment_ev);
    const affine upright = affine_upright(load3(view->environment_up));
    store3(u->environment_axes[0], upright.x * cosf(turn) - upright.z * sinf(turn));
    store3(u->environment_axes[1], upright.y);
    store3(u->environment_axes[2], upright.x * sinf(turn) + upright.z * cosf(turn));
    store3(u->fog_color, load3(view->fog_color));
    u->fog_density = view->fog_density;
    u->fog_start = view->fog_start_m;
    v->out.background = view->background;
    if (view->background != KILN_BACKGROUND_COLOR)
        return;
    /* Rounded to its bytes, and with output.gamma undone, so that it comes back as given. */
    for (size_t i = 0; i < 3; i++) {
        v->out.background_bytes[i] = (uint8_t)lroundf(view->background_color[i] * 255);
        u->background[i] =
            kiln_srgb_decode(powf((float)v->out.background_bytes[i] / 255, v->out.settings.tone.gamma));
    }
    v->out.background_bytes[3] = 255;
    u->background[3] = 1;
}

/* Once all else is known of the view. */
static bool record_list(kiln_view_context *v, const target_resource *target)
{
    kiln_frame_view *out = &v->out;
    kiln_listing *list = &out->list;
    if (v->lists && !kiln_small_triangles_end(&v->front->fine, v->frame, list))
        return false;
    if (!list->pass.count)
        return true;
    list->alone = !out->scene.count && !out->plane.count && !out->wires.count && !out->late.count &&
                  out->background != KILN_BACKGROUND_ENVIRONMENT;
    list->stays_packed = list->alone && out->samples == 1 && !out->metered && !out->effect &&
                         out->settings.tone.bloom_strength == 0 && !out->settings.debug_view &&
                         !out->outline.count && !(out->outputs & KILN_OUTPUT_DISPLAY) &&
                         !(target->flags & KILN_TARGET_SAMPLED) && v->front->registry.device.software;
    out->covered = kiln_rect_join(out->covered, (kiln_rect){ list->rect.x0, list->rect.y0,
                                                             KILN_MIN(list->rect.x1, (int32_t)out->width),
                                                             KILN_MIN(list->rect.y1, (int32_t)out->height) });
    v->front->batcher.job->timings.draws += list->pass.count;
    return true;
}

static bool record_post(kiln_view_context *v, target_resource *target)
{
    const kiln_settings *settings = &v->out.settings;
    const kiln_operator *op = &kiln_operators[settings->tone_operator];
    const double time_s = v->front->scene.time_s, elapsed_s = time_s - target->adapted_at_s;
    const bool adapts =
        (settings->adapt || op->adapts) && !(v->view->flags & KILN_VIEW_RESET_ADAPTATION) && elapsed_s >= 0;
    v->out.metered =
        op->metered || settings->auto_exposure || settings->adapt || v->view->outputs & KILN_OUTPUT_STATS;
    target->adapted_at_s = v->out.metered ? time_s : NAN;

    kiln_post_uniforms *post = kiln_frame_stream(v->frame, sizeof *post, &v->out.post_uniforms);
    if (!post)
        return false;
    *post = (kiln_post_uniforms){ .settings = settings->tone,
                                  .exposure = exp2f(settings->tone.exposure_ev),
                                  .texel = { 1 / (float)target->width, 1 / (float)target->height },
                                  .last_pixel = { (int32_t)target->width - 1, (int32_t)target->height - 1 },
                                  .quarter_texel = { 1 / (float)((target->width + 3) & ~3U),
                                                     1 / (float)((target->height + 3) & ~3U) },
                                  .elapsed_s = adapts ? (float)fmin(elapsed_s, 1e30) : -1 };
    store3(post->background, load3(v->uniforms.background));
    const shader_resource *effect =
        kiln_handles_find(&v->front->scene.store->handles, v->view->effect.id, KILN_KIND_SHADER);
    return !effect || kiln_shader_record(effect, NULL, 0, v->frame, &v->out.effect_params);
}

bool kiln_view_record(kiln_front *front, const kiln_view *view, target_resource *target,
                      const kiln_settings *daemon)
{
    const uint32_t unlit = KILN_DATA_OUTPUTS | KILN_OUTPUT_PICK;
    kiln_view_context v = kiln_view_context_begin(front, view, target, daemon);
    const kiln_layer *host = kiln_scene_host(&front->scene, view);
    const kiln_view *surroundings = host ? &host->view : view;
    if (host)
        v.out.environment = host->environment ? host->environment->device_id : 0;
    v.out.data_only = view->outputs & unlit && !(view->outputs & ~(unlit | KILN_OUTPUT_TIMINGS)) &&
                      !(target->flags & KILN_TARGET_SAMPLED);
    const uint64_t aids = kiln_debug_draw_prepare(&v);
    v.may_list = v.out.cpu_path && !v.out.data_only && !v.out.image && !aids;
    describe_surroundings(&v, surroundings);

    if (!look(&v, surroundings, aids) || !kiln_view_context_cull(&v, &v.camera, false, NULL, &front->items))
        return false;
    front->batcher.job->timings.visible += front->items.count;
    if (!record_scene(&v, surroundings, aids) ||
        (!v.out.data_only &&
         !(kiln_debug_draw_record(&v) && record_post(&v, target) && record_list(&v, target))))
        return false;
    if ((view->outputs & KILN_DATA_OUTPUTS || v.out.effect) &&
        !kiln_view_context_batch_data(&v, &front->items, &v.out.data, NULL))
        return false;
    if (v.out.image || v.out.effect || v.out.background == KILN_BACKGROUND_ENVIRONMENT || v.out.late.count ||
        v.out.wires.count)
        v.out.covered = (kiln_rect){ 0, 0, (int32_t)target->width, (int32_t)target->height };
    return kiln_array_append(&v.frame->views, &v.out, 1);
}
