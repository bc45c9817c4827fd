/* shadow_passes.c: shadow maps, and the shadow on a plane. */
#include "passes.h"

static bool draw_maps(kiln_view_context *v, const shadow_map *maps, size_t count, kiln_shared_maps *out)
{
    kiln_recorder *recorder = v->recorder;
    recorder->culler.chose_levels = false;
    for (size_t i = 0; i < count; i++) {
        kiln_pass pass = { KILN_PASS_SHADOW, .layer = kiln_shadow_atlas_take_layer(&recorder->shadow_atlas) };
        const kiln_batch_plan plan = { .camera = &maps[i].camera,
                                       .items = &recorder->other_items,
                                       .mode = KILN_SHADE_DEPTH };
        if (!kiln_view_cull_casters(v, plan.camera, NULL) || !kiln_view_batch(v, plan, &pass.draws) ||
            !kiln_view_add_pass(v, pass))
            return false;
        out->layers[i] = pass.layer;
    }
    const bool shareable = out->light->type != KILN_LIGHT_DIRECTIONAL && !recorder->culler.chose_levels;
    return kiln_shadow_atlas_add(&recorder->shadow_atlas, out, count, shareable);
}

static bool add_light(kiln_view_context *v, view_light *light)
{
    kiln_lighting *lighting = &v->recorder->lighting;
    shadow_map maps[KILN_MAPS_PER_LIGHT];
    const size_t count = kiln_shadow_plan(light->source, v->scene, kiln_view_whole_camera(v),
                                          &v->recorder->items, v->out.settings.shadow_size, maps);
    if (lighting->shadows.count + count > KILN_MAX_SHADOW_MAPS) {
        v->stats->unshadowed++;
        return true;
    }
    kiln_shared_maps drawn = { .light = light->source };
    const kiln_shared_maps *shared = kiln_shadow_atlas_find(&v->recorder->shadow_atlas, light->source);
    if (!shared && !draw_maps(v, maps, count, &drawn))
        return false;
    light->data.first_map = (float)lighting->shadows.count;
    light->data.map_count = (float)count;
    lighting->has_cascades |= light->source->type == KILN_LIGHT_DIRECTIONAL && !v->camera.orthographic;
    for (size_t i = 0; i < count; i++) {
        maps[i].data.layer = (float)(shared ? shared : &drawn)->layers[i];
        if (!kiln_array_append(&lighting->shadows, &maps[i].data, 1))
            return false;
    }
    return true;
}

static bool has_shadows(const kiln_lighting *lighting)
{
    kiln_array_for_each(const view_light, light, &lighting->lights)
        if (light->source->flags & KILN_LIGHT_SHADOWS)
            return true;
    return false;
}

bool kiln_add_shadow_passes(kiln_view_context *v)
{
    kiln_lighting *lighting = &v->recorder->lighting;
    kiln_shadow_atlas *atlas = &v->recorder->shadow_atlas;
    if (!v->out.settings.shadows || !v->recorder->items.count || !has_shadows(lighting))
        return true;
    /* Many passes show finer detail, and share the cost of the maps. */
    const uint32_t wanted = v->out.settings.shadow_size;
    v->out.settings.shadow_size = kiln_shadow_size(
        lighting, v->out.settings.passes > 1 && lighting->lights.count <= KILN_SUNS && wanted <= 2048
                      ? 2 * wanted
                      : wanted);
    if (!kiln_shadow_atlas_begin_view(atlas, lighting, v->mask, &v->out))
        return false;
    kiln_array_for_each(view_light, light, &lighting->lights)
        if (light->source->flags & KILN_LIGHT_SHADOWS && !add_light(v, light))
            return false;
    kiln_shadow_atlas_end_view(atlas, v->frame, &v->out);
    return true;
}

/* Even one that has faded to nothing. */
static bool has_sun(const kiln_scene *scene, kiln_view_mask mask)
{
    kiln_array_for_each(kiln_layer *const, layer, &scene->layers)
        KILN_EACH_SEEN(i, *layer, KILN_LIGHTS, mask)
            if ((*layer)->lights.items[i].type == KILN_LIGHT_DIRECTIONAL)
                return true;
    return false;
}

bool kiln_add_planar_shadow_pass(kiln_view_context *v)
{
    const kiln_lighting *lighting = &v->recorder->lighting;
    const float opacity = v->surroundings->shadow_plane_opacity;
    if (!v->out.settings.shadows || opacity == 0 || (!lighting->suns && has_sun(v->scene, v->mask)))
        return true;
    f4 plane = load4(v->surroundings->shadow_plane);
    plane /= largest3(abs4(plane));
    plane /= length3(plane);
    plane = dot3(plane, v->camera.eye) + plane[3] < 0 ? -plane : plane;
    const f4 direction = lighting->suns ? kiln_light_direction(lighting->lights.items[0].source)
                                        : -normalize3(plane) * (f4){ 1, 1, 1, 0 };
    kiln_planar_projection flatten;
    if (!kiln_shadow_flatten(direction, plane, &flatten))
        return true;
    store4(v->uniforms.plane, plane + (f4){ 0, 0, 0, dot3(plane, v->camera.eye) });
    v->uniforms.plane_opacity = opacity;
    kiln_pass pass = { .kind = KILN_PASS_PLANAR_SHADOW };
    const kiln_batch_plan plan = { .items = &v->recorder->other_items,
                                   .mode = KILN_SHADE_PLANE,
                                   .covered = &v->out.covered };
    return kiln_view_cull_casters(v, &v->camera, &flatten) && kiln_view_batch(v, plan, &pass.draws) &&
           (!pass.draws.count || kiln_view_add_pass(v, pass));
}
