#include "view.h"
#include "debug_draw.h"
#include "passes.h"
#include "portal.h"
#include "resource/texture.h"
#include "srgb.h"
#include "tiles.h"
#include "viewports.h"

static void choose_surroundings(kiln_view_context *v)
{
    const kiln_layer *host = kiln_scene_host(v->scene, &v->given->desc);
    const kiln_resource *environment =
        host ? host->environment
             : kiln_handles_find(&v->scene->store->handles, v->given->desc.environment.id,
                                 KILN_KIND_ENVIRONMENT);
    v->surroundings = host ? &host->view : v->surroundings;
    v->out.environment = environment ? environment->device_id : 0;
    v->sky = environment ? ((const environment_resource *)environment)->sky : NULL;
}

static void extract_sun(kiln_view_context *v)
{
    v->out.without_sun = v->out.settings.extracts_sun && v->sky && kiln_luminance(v->sky->sun.irradiance) > 0;
    if (!v->out.without_sun)
        return;
    const affine to_world = kiln_view_environment_frame(v);
    v->sun = (kiln_light){ .flags = KILN_LIGHT_SHADOWS, .intensity = v->uniforms.environment_gain };
    store3(v->sun.direction, -affine_direction(&to_world, v->sky->sun.direction));
    store3(v->sun.color, v->sky->sun.irradiance);
}

static void describe_surroundings(kiln_view_context *v)
{
    const kiln_view *view = v->surroundings;
    kiln_view_uniforms *u = &v->uniforms;
    const float turn = fmodf(view->environment_rotation_deg, 360) * RADIANS_PER_DEGREE;
    u->environment_gain = exp2f(view->environment_ev);
    u->background_gain = exp2f(view->environment_ev + view->background_ev);
    store3(u->ambient, load3(view->ambient_light));
    u->background_blur = view->background_blur;
    u->light_spread = tanf(v->out.settings.softness_deg * RADIANS_PER_DEGREE / 2);
    const affine upright = affine_upright(load3(view->environment_up));
    store3(u->environment_axes[0], upright.x * cosf(turn) - upright.z * sinf(turn));
    store3(u->environment_axes[1], upright.y);
    store3(u->environment_axes[2], upright.x * sinf(turn) + upright.z * cosf(turn));
    for (size_t i = 0; i < 3; i++)
        u->fog_color[i] =
            v->out.settings.blend_srgb ? kiln_srgb_encode(view->fog_color[i]) : view->fog_color[i];
    u->fog_density = view->fog_density;
    u->fog_start = view->fog_start_m;
    const box scene = v->scene->bounds;
    u->fog_reach = box_is_empty(scene)
                       ? 0
                       : fminf(largest3(abs4(box_centre(scene) - v->camera.eye) + box_half(scene)), 1e30F);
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

/* What lies beyond a portal is a view of its own, whose HDR image this one reads. */
static bool add_portal_view(kiln_view_context *v, const kiln_portal_view *portal)
{
    kiln_view_context beyond = *v;
    beyond.camera = portal->camera;
    beyond.mask.hide = v->frame->compile_only ? v->mask.hide : v->given->desc.portal_hide_mask;
    beyond.out.is_portal = true;
    beyond.out.tile = (kiln_tile){ 0 };
    beyond.whole = NULL;
    beyond.out.width = portal->camera.width;
    beyond.out.height = portal->camera.height;
    beyond.out.samples = beyond.out.settings.passes = 1;
    beyond.out.settings.indirect = KILN_MIN(v->out.settings.indirect, KILN_INDIRECT_PROBES);
    beyond.out.covered = kiln_rect_of_size(beyond.out.width, beyond.out.height);
    if (!kiln_view_begin(&beyond) || !kiln_view_cull(&beyond, &portal->exit) ||
        !kiln_add_scene_passes(&beyond))
        return false;
    kiln_view_end(&beyond);
    v->out.attachments[KILN_ATTACHMENT_PORTAL] = beyond.out.attachments[KILN_ATTACHMENT_HDR];
    return true;
}

/* First draws what the nearest portal shows, if one is in sight. */
static bool cull_with_portal(kiln_view_context *v)
{
    kiln_pvs *pvs = &v->recorder->culler.pvs;
    if (!kiln_view_update_pvs(v, NULL))
        return false;
    kiln_portal_view portal = kiln_portal_open(pvs, &v->camera);
    /* What one shows has a single sample, and so has programs of its own. */
    if (v->frame->compile_only && pvs->world && pvs->world->portals.count && !portal.number) {
        portal = (kiln_portal_view){ 1, .camera = v->camera };
        portal.camera.samples = 1;
    }
    if (portal.number && !(add_portal_view(v, &portal) && kiln_view_update_pvs(v, NULL)))
        return false;
    pvs->open_portal = portal.number;
    pvs->portal_map = portal.map;
    return kiln_view_cull_visible(v);
}

/* Even a view that is not lit has its lights, which a custom shader may read. */
static bool cull_unlit(kiln_view_context *v)
{
    kiln_lighting *lighting = &v->recorder->lighting;
    uint32_t unused = 0;
    return kiln_view_cull(v, NULL) && kiln_view_gather_lights(v) &&
           kiln_lighting_record(lighting, &v->camera, v->frame, &v->out, &v->uniforms, &unused);
}

/* Whether nobody will see the view's light, so that none need be worked out. */
static bool is_data_only(const kiln_submitted_view *view)
{
    const uint32_t data = KILN_DATA_OUTPUTS | KILN_OUTPUT_PICK;
    return view->outputs & data && !(view->outputs & ~(data | KILN_OUTPUT_TIMINGS)) &&
           !(view->target->flags & KILN_TARGET_SAMPLED);
}

static bool add_passes(kiln_view_context *v)
{
    const kiln_submitted_view *given = v->given;
    if (is_data_only(given) && !v->out.lends) {

        return cull_unlit(v) && kiln_add_data_pass(v, given->outputs, given->desc.ids_by);
    }
    const kiln_pass image = { KILN_PASS_IMAGE, .image = kiln_view_device_id(v, given->desc.image.id) };
    const bool has_hdr = image.image
                             ? cull_unlit(v) && kiln_view_add_pass(v, image)
                             : kiln_add_probe_passes(v) && cull_with_portal(v) && kiln_add_scene_passes(v);
    return has_hdr &&
           kiln_add_data_pass(v, given->outputs | (given->desc.effect.id ? KILN_OUTPUT_DEPTH : 0),
                              given->desc.ids_by) &&
           kiln_add_post_passes(v);
}

static bool add_view(kiln_view_context *v, uint32_t returned)
{
    if (!kiln_view_begin(v) || !add_passes(v) || !kiln_add_read_backs(v, returned))
        return false;
    kiln_view_end(v);
    return true;
}

static bool add_overview(kiln_view_context v)
{
    if (!kiln_view_is_metered(&v))
        return kiln_add_meter_pass(&v);
    if (!kiln_view_begin(&v) || !kiln_add_probe_passes(&v) || !cull_with_portal(&v) ||
        !kiln_add_scene_passes(&v) || !kiln_write_post_uniforms(&v) || !kiln_add_meter_pass(&v) ||
        !kiln_add_read_backs(&v, v.given->outputs & KILN_OUTPUT_STATS))
        return false;
    kiln_view_end(&v);
    return true;
}

static bool add_tiles(const kiln_view_context *v)
{
    if (kiln_tiles_check(v, &v->recorder->refusal) || !add_overview(kiln_tiles_overview(v)))
        return false;
    kiln_view_context tile;
    for (uint32_t i = 0; kiln_tiles_get(v, i, &tile); i++)
        if (!add_view(&tile, v->given->outputs & ~KILN_OUTPUT_STATS))
            return false;
    return true;
}

static void leave_out_tone_map(kiln_settings *settings)
{
    settings->tone_operator = KILN_LINEAR_OPERATOR;
    settings->auto_exposure = settings->adapt = false;
    settings->tone.exposure_ev = settings->tone.bloom_strength = 0;
}

static bool record(kiln_view_context *v)
{
    const kiln_submitted_view *given = v->given;
    v->out.lends = given->composed && kiln_viewports_are_shown(v) ? KILN_A(COLOR) : 0;
    if (given->desc.flags & KILN_VIEW_NO_TONE_MAP)
        leave_out_tone_map(&v->out.settings);
    choose_surroundings(v);
    kiln_debug_draw_prepare(v);
    describe_surroundings(v);
    extract_sun(v);
    return kiln_view_needs_tiles(v)
               ? add_tiles(v)
               : add_view(v, given->outputs & ~(given->composed ? KILN_OUTPUT_COLOR : 0));
}

/* Once for each thing that a camera could come to see, and that needs other programs. */
static bool record_for_compiling(kiln_view_context *v)
{
    const kiln_lighting *lighting = &v->recorder->lighting;
    const kiln_view_context fresh = *v;
    v->lights = KILN_ALL_LIGHTS;
    if (!record(v))
        return false;
    const bool has_ranged = lighting->lights.count > lighting->global;
    for (kiln_light_choice lights = KILN_UNSHADOWED_LIGHTS; has_ranged && lights <= KILN_NO_RANGED_LIGHTS;
         lights++) {
        kiln_view_context other = fresh;
        other.lights = lights;
        if (!record(&other))
            return false;
    }
    *v = fresh;
    v->leaves_out_draws = true;
    return record(v);
}

bool kiln_view_record(kiln_recorder *recorder, kiln_submitted_view *given)
{
    kiln_view_context v = kiln_view_context_of(recorder, given);
    if (!(recorder->frame->compile_only ? record_for_compiling(&v) : record(&v)))
        return false;
    v.stats->visible += recorder->items.count;
    /* What casts shadows may be masked with the picture that this view has just drawn. */
    if (given->target->flags & KILN_TARGET_SAMPLED)
        recorder->shadow_atlas.attachment = 0;
    return !v.out.lends || kiln_viewports_add(&v);
}
