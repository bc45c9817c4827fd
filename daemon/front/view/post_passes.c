/* post_passes.c: the passes over a view's pixels. Each is left out unless an output needs it. docs/tone.md
 * has the maths. */
#include "debug_draw.h"
#include "overlay/overlay.h"
#include "passes.h"

/* When its eye last adapted. That may have been in an earlier view of this frame. */
static double adapted_at_s(const kiln_view_context *v)
{
    for (const kiln_submitted_view *earlier = v->given; earlier > v->scene->submission->views.items;)
        if ((--earlier)->moves_eye && earlier->target == v->given->target && earlier->eye == v->out.eye)
            return earlier->adapted_at_s;
    return v->out.eye == KILN_SPARE_EYE ? NAN : v->given->target->adapted_at_s[v->out.eye];
}

bool kiln_write_post_uniforms(kiln_view_context *v)
{
    const kiln_settings *settings = &v->out.settings;
    const uint32_t width = v->out.width, height = v->out.height;
    const double elapsed_s = v->scene->submission->time_s - adapted_at_s(v);
    const bool adapts = (settings->adapt || kiln_operators[settings->tone_operator].adapts) &&
                        !(v->given->desc.flags & KILN_VIEW_RESET_ADAPTATION) && elapsed_s >= 0;
    kiln_post_uniforms *post = kiln_frame_stream(v->frame, sizeof *post, &v->out.post_uniforms);
    if (!post)
        return false;
    *post = (kiln_post_uniforms){ .settings = settings->tone,
                                  .exposure = exp2f(settings->tone.exposure_ev),
                                  .texel = { 1 / (float)width, 1 / (float)height },
                                  .last_pixel = { (int32_t)width - 1, (int32_t)height - 1 },
                                  .quarter_texel = { 1 / (float)((width + 3) & ~3U),
                                                     1 / (float)((height + 3) & ~3U) },
                                  .elapsed_s = adapts ? (float)fmin(elapsed_s, 1e30) : -1 };
    store3(post->background, load3(v->uniforms.background));
    return kiln_camera_record(&v->camera, &v->uniforms, v->frame, &v->out.uniforms);
}

static bool add_effect(kiln_view_context *v)
{
    const shader_resource *effect =
        kiln_handles_find(&v->scene->store->handles, v->given->desc.effect.id, KILN_KIND_SHADER);
    if (!effect)
        return true;
    kiln_pass pass = { KILN_PASS_EFFECT, .effect.shader = effect->base.device_id };
    return kiln_shader_record(effect, NULL, 0, v->scene->own->time_s, NULL, v->frame, &pass.effect.params) &&
           kiln_view_add_pass(v, pass);
}

bool kiln_view_is_metered(const kiln_view_context *v)
{
    const kiln_settings *settings = &v->out.settings;
    return kiln_operators[settings->tone_operator].metered || settings->auto_exposure || settings->adapt ||
           v->given->outputs & KILN_OUTPUT_STATS;
}

bool kiln_add_meter_pass(kiln_view_context *v)
{
    const bool metered = kiln_view_is_metered(v);
    v->given->moves_eye = v->out.eye != KILN_SPARE_EYE;
    v->given->adapted_at_s = metered ? v->scene->submission->time_s : NAN;
    return !metered || kiln_view_add_pass(v, (kiln_pass){ .kind = KILN_PASS_METER });
}

/* An 8-bit sRGB scene is already the picture, unless something must be done to it, or needs it afterwards. It
 * never goes past white, and so has no glow. */
static bool needs_tone_map(const kiln_view_context *v)
{
    const kiln_settings *settings = &v->out.settings;
    const kiln_view *desc = &v->given->desc;
    const bool is_plain = settings->tone_operator == KILN_LINEAR_OPERATOR && !settings->auto_exposure &&
                          settings->tone.exposure_ev == 0 && settings->tone.gamma == 1 &&
                          !settings->debug_view;
    return !settings->blend_srgb || !is_plain || v->out.samples > 1 || desc->image.id || desc->effect.id ||
           desc->highlight_id || desc->outputs & (KILN_OUTPUT_HDR | KILN_OUTPUT_DISPLAY) ||
           (v->out.background == KILN_BACKGROUND_TRANSPARENT && !v->given->composed);
}

static bool add_picture(kiln_view_context *v, uint32_t picture, kiln_pass outline, kiln_pass overlay)
{

    v->premultiplied = !needs_tone_map(v);
    outline.uses.writes = overlay.uses.writes = picture;
    return kiln_view_add_pass(v, (kiln_pass){ v->premultiplied ? KILN_PASS_NO_TONE_MAP : KILN_PASS_TONE_MAP,
                                              .uses.writes = picture }) &&
           (!outline.draws.count || kiln_view_add_pass(v, outline)) &&
           (!overlay.overlay.runs.bytes || kiln_view_add_pass(v, overlay));
}

bool kiln_add_keep_pass(kiln_view_context *v)
{
    return !(v->given->target->flags & KILN_TARGET_SAMPLED) || v->frame->compile_only ||
           kiln_view_add_pass(v, (kiln_pass){ KILN_PASS_KEEP, .uses.reads = KILN_A(COLOR) });
}

/* A view that is composed with others leaves the 2D, and keeping the picture, to viewports.c. */
static bool add_pictures(kiln_view_context *v)
{
    const kiln_settings *settings = &v->out.settings;
    const kiln_submitted_view *given = v->given;
    const bool color = given->composed
                           ? v->out.lends & KILN_A(COLOR)
                           : given->outputs & KILN_OUTPUT_COLOR || given->target->flags & KILN_TARGET_SAMPLED;
    const bool display = given->outputs & KILN_OUTPUT_DISPLAY;
    const bool blooms = (color || display) && settings->tone.bloom_strength != 0 && !settings->debug_view &&
                        needs_tone_map(v);
    const kiln_span all = { 0, v->scene->overlay.list.count };
    kiln_pass outline, overlay = { 0 };
    return kiln_debug_draw_record_outline(v, &outline) &&
           (given->composed || v->whole ||
            kiln_overlay_record(&v->recorder->canvas, v->scene, given, all, settings, &overlay)) &&
           (!blooms || kiln_view_add_pass(v, (kiln_pass){ .kind = KILN_PASS_BLOOM })) &&
           (!color || add_picture(v, KILN_A(COLOR), outline, overlay)) &&
           (given->composed || kiln_add_keep_pass(v)) &&
           (!display || add_picture(v, KILN_A(DISPLAY), outline, overlay));
}

bool kiln_add_post_passes(kiln_view_context *v)
{
    return kiln_write_post_uniforms(v) && add_effect(v) && (v->out.tile.width || kiln_add_meter_pass(v)) &&
           add_pictures(v) &&
           (!(v->given->outputs & KILN_OUTPUT_HDR) ||
            kiln_view_add_pass(v, (kiln_pass){ .kind = KILN_PASS_RESOLVE }));
}

bool kiln_add_read_backs(kiln_view_context *v, uint32_t outputs)
{
    static const struct {
        kiln_output output;
        uint32_t attachment;
    } images[] = { { KILN_OUTPUT_COLOR, KILN_A(COLOR) },  { KILN_OUTPUT_DISPLAY, KILN_A(DISPLAY) },
                   { KILN_OUTPUT_HDR, KILN_A(RESOLVED) }, { KILN_OUTPUT_DEPTH, KILN_A(DEPTH) },
                   { KILN_OUTPUT_IDS, KILN_A(IDS) },      { KILN_OUTPUT_NORMALS, KILN_A(NORMALS) } };
    if (v->frame->compile_only)
        return true;
    const kiln_pass raster = v->raster;
    const uint32_t rasterised = raster.raster.outputs; /* these are the last */
    v->raster = (kiln_pass){ 0 };
    for (size_t i = 0; i < KILN_LENGTH(images); i++)
        if (outputs & ~rasterised & images[i].output &&
            !kiln_view_add_pass(v, (kiln_pass){ KILN_PASS_READ_BACK, .uses.reads = images[i].attachment,
                                                .output = images[i].output }))
            return false;
    return (!rasterised || kiln_view_add_pass(v, raster)) &&
           (!(outputs & KILN_OUTPUT_STATS) ||
            kiln_view_add_pass(v, (kiln_pass){ .kind = KILN_PASS_READ_STATS }));
}
