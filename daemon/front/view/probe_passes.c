/* probe_passes.c: capturing the scene's light: ray maps, the light that bounces among its surfaces, and a
 * cube map of reflections. A target keeps its capture until the scene changes. */
#include "passes.h"
#include "rays.h"

#include <xxhash.h>

#define LEAST_INTERVAL_S 1.0 /* between captures, in a scene that keeps changing */
#define PROBE_ATTACHMENTS (KILN_A(RAY_MAPS) | KILN_A(RADIANCE) | KILN_A(REFLECTIONS))

enum { FACES = 6, FACE_SHADOW_SIZE = 512 };

typedef struct {
    uint32_t groups, side, bounces, face_side;
} recipe;

/* By kiln_indirect. With none, there are ray maps only for a ground. */
static const recipe recipes[] = { { 4, 128, 0, 0 }, { 8, 128, 12, 128 }, { 8, 192, 16, 256 } };

/* Shades a point of each surface in each column of the grid, from each of its sides. They are counted
 * first, so that too many can be thinned out evenly. */
static bool add_surfel_passes(kiln_view_context *v)
{
    kiln_recorder *recorder = v->recorder;
    const float half = kiln_rays_half_side(v->probes.region);
    recorder->items.count = 0;
    if (!kiln_array_append(&recorder->items, recorder->other_items.items, recorder->other_items.count))
        return false;
    kiln_frame_view sides[FACES];
    kiln_pass passes[FACES];
    for (uint32_t face = 0; face < FACES; face++) {
        const kiln_camera camera =
            kiln_rays_camera(v->probes.region, kiln_cube_face_axis(face), half, half, KILN_GRID_SIDE);
        kiln_view_context side = kiln_view_derive(v, &camera, KILN_A_SURFELS | KILN_A(SHADOW_MAPS));
        kiln_batch_plan plan = { .items = &recorder->items, .mode = KILN_SHADE_SURFEL };
        kiln_pass pass = { .kind = KILN_PASS_SURFELS };
        side.uniforms.light_spread = 0;
        if (!kiln_view_begin(&side) ||
            (!face && !(kiln_view_gather_lights(&side) && kiln_add_shadow_passes(&side))) ||
            !kiln_lighting_record(&recorder->lighting, &camera, v->frame, &side.out, &side.uniforms,
                                  &plan.view_features) ||
            !kiln_view_batch(&side, plan, &pass.draws) || !kiln_view_add_pass(&side, pass))
            return false;
        kiln_view_end(&side);
        kiln_view_adopt(v, &side, KILN_A_SURFELS | KILN_A(SHADOW_MAPS));
        sides[face] = side.out;
        passes[face] = pass;
    }
    for (uint32_t face = 0; face < FACES; face++) {
        passes[face].stores = true;
        if (!kiln_frame_add_pass(v->frame, &sides[face], passes[face]))
            return false;
    }
    v->out.attachments[KILN_ATTACHMENT_SHADOW_MAPS] = 0;
    return true;
}

/* Each step traces one group of the axes, and carries the light one bounce further. */
static bool add_bounce_passes(kiln_view_context *v, uint32_t steps)
{
    for (uint32_t step = 0; step < steps; step++) {
        const uint32_t group = step % v->probes.groups;
        if (!kiln_add_ray_pass(v, (kiln_pass){ KILN_PASS_BOUNCE, .rays.step = step }, &v->probes, group,
                               2 * group * KILN_AXES_IN_GROUP))
            return false;
    }
    return true;
}

static bool add_reflection_passes(kiln_view_context *v, uint32_t side)
{
    const float middle = (float)side / 2;
    kiln_camera camera = { .eye = v->camera.eye,
                           .fx = middle,
                           .fy = middle,
                           .cx = middle,
                           .cy = middle,
                           .near = fmaxf(v->camera.near, 1e-4F * kiln_rays_half_side(v->probes.region)),
                           .far = INFINITY,
                           .width = side,
                           .height = side };
    v->probes.has_reflections = false;
    for (uint32_t face = 0; face < FACES; face++) {
        kiln_camera_face(&camera, kiln_cube_face_axis(face));
        kiln_view_context seen = kiln_view_derive(v, &camera, PROBE_ATTACHMENTS);
        seen.mask.hide = v->given->desc.portal_hide_mask;
        seen.out.background = KILN_BACKGROUND_COLOR;
        seen.out.settings.passes = 1;
        seen.out.settings.indirect = KILN_INDIRECT_PROBES;
        seen.out.settings.shadow_size = KILN_MIN(v->out.settings.shadow_size, FACE_SHADOW_SIZE);
        seen.out.settings.blend_srgb = false;
        if (!kiln_view_begin(&seen) || !kiln_view_cull(&seen, NULL) || !kiln_add_scene_passes(&seen) ||
            !kiln_write_post_uniforms(&seen) ||
            !kiln_view_add_pass(&seen, (kiln_pass){ KILN_PASS_REFLECTION, .layer = face }))
            return false;
        kiln_view_end(&seen);
        kiln_view_adopt(v, &seen, KILN_A(REFLECTIONS));
    }
    v->probes.has_reflections = true;
    v->probes.reflected_at = v->camera.eye;
    return true;
}

/* Of the recorder's other items, which are relative to the region's centre. */
static bool capture(kiln_view_context *v, const recipe *how, kiln_ray_axis *axes)
{
    const kiln_span all = { 0, how->groups * KILN_AXES_IN_GROUP };
    kiln_draw_list shared = { 0 };
    v->probes = (kiln_probes){ v->probes.region, how->groups, how->side, .axes = axes };
    kiln_rays_choose_axes(v, v->probes.region, all.count, axes);
    return kiln_add_ray_map_passes(v, &v->probes, all, v->out.cpu_path ? NULL : &shared) &&
           (!how->bounces || (add_surfel_passes(v) && add_bounce_passes(v, how->bounces)));
}

/* Only a camera that is among the scene's things can be in a room. */
static bool update_reflections(kiln_view_context *v, const recipe *how, bool may_lag)
{
    const kiln_probes *probes = &v->probes;
    const f4 eye = v->camera.eye;
    const bool are_near =
        probes->has_reflections &&
        length3(eye - probes->reflected_at) <= (may_lag ? length3(box_half(probes->region)) / 2 : 0);
    v->probes.has_reflections = are_near;
    return are_near || !how->face_side ||
           !(box_touches(probes->region, (box){ eye, eye }) || v->frame->compile_only) ||
           add_reflection_passes(v, how->face_side);
}

/* ---- Keeping a capture ---- */

#define HASHED(hash, value) XXH3_64bits_withSeed(&(value), sizeof(value), hash)

/* The item must be relative to the world's origin. */
static uint64_t hash_item(const kiln_item *item)
{
    const f4 place[] = {
        item->transform.x,      item->transform.y,      item->transform.z, item->transform.origin,
        item->pose->bounds.min, item->pose->bounds.max, item->tint
    };
    const uint64_t parts[] = { item->mesh->base.device_id, item->mesh->edition,
                               kiln_material_variant(item->material).shader,
                               item->material->variant.features };
    return HASHED(HASHED(HASHED(HASHED(0, place), parts), item->material->uniforms),
                  item->material->bindings);
}

static int compare_hashes(const void *a, const void *b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

static bool list_things(const kiln_item_array *items, kiln_kept_probes *next)
{
    kiln_array_clear(&next->things);
    uint64_t *hashes = kiln_array_grow(&next->things, items->count);
    if (!hashes)
        return false;
    for (size_t i = 0; i < items->count; i++)
        hashes[i] = hash_item(&items->items[i]);
    qsort(hashes, items->count, sizeof *hashes, compare_hashes);
    return true;
}

static bool has_moved(const kiln_item *item, const kiln_kept_probes *last)
{
    return !bsearch(&(uint64_t){ hash_item(item) }, last->things.items, last->things.count, sizeof(uint64_t),
                    compare_hashes);
}

/* Such as the room itself, which the probes cannot do without. */
static bool has_large_mover(const kiln_item_array *items, box region, const kiln_kept_probes *last)
{
    kiln_array_for_each(const kiln_item, item, items)
        if (largest3(box_half(box_transform(&item->transform, item->pose->bounds))) >
                largest3(box_half(region)) / 2 &&
            has_moved(item, last))
            return true;
    return false;
}

static void leave_out_movers(kiln_item_array *items, const kiln_kept_probes *last)
{
    size_t kept = 0;
    kiln_array_for_each(const kiln_item, item, items)
        if (!has_moved(item, last))
            items->items[kept++] = *item;
    items->count = kept;
}

static uint64_t hash_contents(const kiln_view_context *v)
{
    const float gain = v->uniforms.environment_gain;
    uint64_t hash = HASHED(HASHED(HASHED(0, v->out.environment), gain), v->uniforms.environment_axes);
    hash = HASHED(hash, v->uniforms.ambient);
    kiln_array_for_each(kiln_layer *const, layer, &v->scene->layers)
        KILN_EACH_SEEN(i, *layer, KILN_LIGHTS, v->mask)
            hash = HASHED(hash, (*layer)->lights.items[i]);
    kiln_array_for_each(const kiln_item, item, &v->recorder->other_items)
        hash += hash_item(item);
    return HASHED(hash, v->probes.region);
}

static uint64_t hash_recipe(const kiln_view_context *v)
{
    const kiln_settings *settings = &v->out.settings;
    const uint32_t parts[] = { settings->indirect, settings->shadows, v->out.without_sun, v->mask.show,
                               v->mask.hide };
    return HASHED(0, parts);
}

/* The target's, as this frame will leave it. NULL if memory runs out. */
static kiln_kept_probes *next_probes(const kiln_view_context *v)
{
    target_resource *target = v->given->target;
    if (!target->next_probes)
        target->next_probes = calloc(1, sizeof *target->next_probes);
    kiln_kept_probes *next = target->next_probes;
    const kiln_kept_probes *last = target->probes;
    if (!next || next->serial == v->frame->serial)
        return next;
    next->serial = v->frame->serial;
    next->drawn_at_s = v->scene->submission->time_s;
    next->recipe = last ? last->recipe : 0;
    if (last) {
        next->probes = last->probes;
        next->contents = last->contents;
        next->captured_at_s = last->captured_at_s;
        memcpy(next->axes, last->axes, sizeof next->axes);
    }
    next->probes.axes = next->axes;
    return next;
}

static void centre_items(kiln_view_context *v)
{
    kiln_array_for_each(kiln_item, item, &v->recorder->other_items)
        item->transform.origin -= box_centre(v->probes.region);
}

/* While time runs on, small things that move are left out, and a change may wait a moment. */
static bool may_lag(const kiln_view_context *v, const kiln_kept_probes *last)
{
    return last && last->recipe == hash_recipe(v) && v->scene->submission->time_s > last->drawn_at_s &&
           !kiln_view_has_ground(v->surroundings) && !(v->given->desc.flags & KILN_VIEW_RESET_ADAPTATION) &&
           !has_large_mover(&v->recorder->other_items, v->probes.region, last);
}

static bool use_kept(kiln_view_context *v, const recipe *how)
{
    kiln_item_array *items = &v->recorder->other_items;
    kiln_kept_probes *kept = next_probes(v);
    const kiln_pass recall = { KILN_PASS_RECALL,
                               .uses.writes = how->bounces ? PROBE_ATTACHMENTS : KILN_A(RAY_MAPS) };
    if (!kept || !list_things(items, kept) || !kiln_view_add_pass(v, recall))
        return false;
    const bool lags = may_lag(v, v->given->target->probes);
    if (lags) {
        leave_out_movers(items, v->given->target->probes);
        const box still = kiln_rays_region(v);
        v->probes.region = box_is_empty(still) ? v->probes.region : still;
    }

    const uint64_t contents = hash_contents(v);
    const double time_s = v->scene->submission->time_s;
    if (kept->recipe == hash_recipe(v) &&
        (contents == kept->contents || (lags && time_s < kept->captured_at_s + LEAST_INTERVAL_S))) {
        v->probes = kept->probes;
    } else {
        centre_items(v);
        if (!capture(v, how, kept->axes))
            return false;
        kept->recipe = hash_recipe(v);
        kept->contents = contents;
        kept->captured_at_s = time_s;
    }
    const bool updated = update_reflections(v, how, lags);
    kept->probes = v->probes;
    return updated;
}

/* A target keeps one capture: that of its first view. */
static bool can_keep(const kiln_view_context *v)
{
    const kiln_kept_probes *next = v->given->target->next_probes;
    return v->out.settings.indirect != KILN_INDIRECT_TRACED && !v->frame->compile_only &&
           (!next || next->serial != v->frame->serial || next->recipe == hash_recipe(v));
}

static bool takes_indirect_light(const kiln_view_context *v)
{
    const kiln_world *world = v->recorder->culler.pvs.world;
    if (world && world->probes.count) /* its light is baked */
        return false;
    kiln_array_for_each(const kiln_item, item, &v->recorder->other_items)
        if (!(item->material->variant.features & KILN_WITH(UNLIT)) &&
            !(item->material->variant.maps >> KILN_LIGHT_MAP & 1))
            return true;
    return false;
}

/* As the recorder's other items, relative to the world's origin, so that they do not change with the camera.
 */
static bool cull_everything(const kiln_view_context *v)
{
    const kiln_camera anywhere = { .orthographic = true }; /* its planes are 0, and so keep everything */
    return kiln_view_update_pvs(v, NULL) && kiln_view_cull_casters(v, &anywhere, NULL);
}

bool kiln_add_probe_passes(kiln_view_context *v)
{
    kiln_settings *settings = &v->out.settings;
    const bool has_ground = settings->shadows && kiln_view_has_ground(v->surroundings);
    if (v->mode != KILN_SHADE_COLOR || !(settings->indirect || settings->occlusion || has_ground))
        return true;
    if (!cull_everything(v))
        return false;
    if (!takes_indirect_light(v))
        settings->indirect = settings->occlusion = 0;
    v->probes.region = kiln_rays_region(v);
    if (box_is_empty(v->probes.region) || !(settings->indirect || has_ground))
        return true;

    const recipe *how = &recipes[settings->indirect];
    if (can_keep(v))
        return use_kept(v, how);
    centre_items(v);
    return capture(v, how, v->recorder->axes) && update_reflections(v, how, false);
}
