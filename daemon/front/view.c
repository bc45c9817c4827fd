#include "view.h"
#include "shadow.h"

typedef struct {
    kiln_front *front;
    kiln_frame *frame;
    const kiln_view *view;
    kiln_frame_view out;
    kiln_camera camera;
    kiln_view_uniforms uniforms;
} view_job;

static uint32_t device_id(const kiln_front *front, uint64_t handle)
{
    const kiln_resource *resource = kiln_handles_find(&front->scene.store->handles, handle, KILN_KIND_ANY);
    return resource ? resource->device_id : 0;
}

static uint32_t samples_for(uint32_t wanted, const kiln_device *device)
{
    uint32_t samples = wanted > 1 ? 4 : 1;
    while (samples < wanted)
        samples *= 2;
    return KILN_MIN(samples, device->max_samples);
}

static bool batch(view_job *job, const kiln_camera *camera, const kiln_buffer *items, uint64_t features,
                  kiln_pass *out, kiln_rect *covered)
{
    features |= camera->orthographic ? KILN_WITH(ORTHOGRAPHIC) : 0;
    const kiln_pass_plan plan = { camera, items, features, job->out.cpu_path, &job->uniforms };
    return kiln_batch(&job->front->batcher, &plan, out, covered);
}

static bool cull(const view_job *job, const kiln_camera *camera, bool shadow, const affine *flatten,
                 kiln_buffer *items)
{
    const kiln_cull_plan plan = { &job->front->scene,         camera, &job->camera,
                                  job->out.settings.lod_bias, shadow, flatten,
                                  &job->front->fallback };
    return kiln_cull(&plan, items);
}

static bool batch_casters(view_job *job, const kiln_camera *camera, const affine *flatten, kiln_pass *out,
                          kiln_rect *covered)
{
    kiln_front *front = job->front;
    kiln_buffer_clear(&front->casters);
    return cull(job, camera, true, flatten, &front->casters) &&
           batch(job, camera, &front->casters, flatten ? KILN_WITH(PLANE_PASS) : KILN_WITH(DEPTH_PASS), out,
                 covered);
}

static bool record_shadow_maps(view_job *job)
{
    kiln_lighting *lighting = &job->front->lighting;
    job->out.first_shadow = KILN_COUNT(kiln_pass, &job->frame->shadows);
    KILN_EACH(view_light, light, &lighting->lights) {
        if (!(light->source->flags & KILN_LIGHT_SHADOWS))
            continue;
        shadow_map maps[KILN_MAPS_PER_LIGHT];
        const size_t count = kiln_shadow_plan(light->source, &job->front->scene, &job->camera,
                                              &job->front->items, job->out.settings.shadow_size, maps);
        if (job->out.shadow_count + count > KILN_MAX_SHADOW_MAPS) {
            job->front->batcher.job->timings.unshadowed++;
            continue;
        }
        light->data.first_map = (float)job->out.shadow_count;
        light->data.map_count = (float)count;
        for (size_t i = 0; i < count; i++, job->out.shadow_count++) {
            kiln_pass pass;
            if (!batch_casters(job, &maps[i].camera, NULL, &pass, NULL) ||
                !kiln_buffer_append(&job->frame->shadows, &pass, sizeof pass) ||
                !kiln_buffer_append(&lighting->shadows, &maps[i].data, sizeof maps[i].data))
                return false;
        }
    }
    return true;
}

static bool record_planar_shadow(view_job *job)
{
    const kiln_lighting *lighting = &job->front->lighting;
    if (job->view->shadow_plane_opacity == 0 || !lighting->suns)
        return true;
    f4 plane = load4(job->view->shadow_plane);
    plane /= largest3(abs4(plane));
    plane /= length3(plane);
    affine flatten;
    if (!kiln_shadow_flatten(KILN_AT(view_light, &lighting->lights, 0)->source, plane, &flatten))
        return true;
    store4(job->uniforms.plane, plane + (f4){ 0, 0, 0, dot3(plane, job->camera.eye) });
    job->uniforms.plane_opacity = job->view->shadow_plane_opacity;
    return batch_casters(job, &job->camera, &flatten, &job->out.plane, &job->out.covered);
}

/* Even a view that is not lit has its lights, which a custom shader may read. */
static bool record_scene(view_job *job)
{
    kiln_front *front = job->front;
    const bool lit = !job->out.data_only, shadows = lit && job->out.settings.shadows;
    uint64_t features = (job->out.environment ? KILN_WITH(ENVIRONMENT) : 0) |
                        (job->view->fog_density > 0 ? KILN_WITH(FOG) : 0) |
                        (job->out.samples > 1 ? KILN_WITH(MULTISAMPLED) : 0);
    return kiln_lighting_gather(&front->lighting, &front->scene, &job->camera) &&
           (!shadows || !front->items.size || record_shadow_maps(job)) &&
           kiln_lighting_record(&front->lighting, &job->camera, job->frame, &job->out, &job->uniforms,
                                &features) &&
           (!lit || batch(job, &job->camera, &front->items, features, &job->out.scene, &job->out.covered)) &&
           (!shadows || record_planar_shadow(job));
}

/* Depth, ids and normals have a pass of their own, with one sample in the middle of each pixel, so that
 * anti-aliasing and blending cannot mix them. */
static bool record_data(view_job *job)
{
    kiln_camera camera = job->camera;
    camera.samples = 1;
    return batch(job, &camera, &job->front->items, KILN_WITH(DATA_PASS), &job->out.data, NULL);
}

static float decode_srgb(float v)
{
    return v <= 0.04045F ? v / 12.92F : powf((v + 0.055F) / 1.055F, 2.4F);
}

static void describe_surroundings(view_job *job)
{
    const kiln_view *view = job->view;
    kiln_view_uniforms *u = &job->uniforms;
    const float turn = fmodf(view->environment_rotation_deg, 360) * RADIANS_PER_DEGREE;
    u->environment_gain = exp2f(view->environment_ev);
    u->environment_cos = cosf(turn);
    u->environment_sin = sinf(turn);
    store3(u->fog_color, load3(view->fog_color));
    u->fog_density = view->fog_density;
    u->fog_start = view->fog_start_m;
    if (view->background != KILN_BACKGROUND_COLOR)
        return;
    /* Rounded to its bytes, and with output.gamma undone, so that it comes back as given. */
    for (size_t i = 0; i < 3; i++) {
        job->out.background_bytes[i] = (uint8_t)lroundf(view->background_color[i] * 255);
        u->background[i] =
            decode_srgb(powf((float)job->out.background_bytes[i] / 255, job->out.settings.tone.gamma));
    }
    job->out.background_bytes[3] = 255;
    u->background[3] = 1;
}

static bool record_post(view_job *job, target_resource *target)
{
    const kiln_settings *settings = &job->out.settings;
    const kiln_operator *op = &kiln_operators[settings->tone_operator];
    const double time_s = job->front->scene.time_s, elapsed_s = time_s - target->adapted_at_s;
    const bool adapts =
        (settings->adapt || op->adapts) && !(job->view->flags & KILN_VIEW_RESET_ADAPTATION) && elapsed_s >= 0;
    job->out.metered =
        op->metered || settings->auto_exposure || settings->adapt || job->view->outputs & KILN_OUTPUT_STATS;
    target->adapted_at_s = job->out.metered ? time_s : NAN;

    kiln_post_uniforms *post = kiln_frame_stream(job->frame, sizeof *post, &job->out.post_uniforms);
    if (!post)
        return false;
    *post = (kiln_post_uniforms){ .settings = settings->tone,
                                  .exposure = exp2f(settings->tone.exposure_ev),
                                  .texel = { 1 / (float)target->width, 1 / (float)target->height },
                                  .last_pixel = { (int32_t)target->width - 1, (int32_t)target->height - 1 },
                                  .quarter_texel = { 1 / (float)((target->width + 3) & ~3U),
                                                     1 / (float)((target->height + 3) & ~3U) },
                                  .elapsed_s = adapts ? (float)fmin(elapsed_s, 1e30) : -1 };
    store3(post->background, load3(job->uniforms.background));
    const shader_resource *effect =
        kiln_handles_find(&job->front->scene.store->handles, job->view->effect.id, KILN_KIND_SHADER);
    return !effect || kiln_shader_record(effect, NULL, 0, job->frame, &job->out.effect_params);
}

bool kiln_view_record(kiln_front *front, const kiln_view *view, target_resource *target,
                      const kiln_settings *daemon)
{
    const kiln_device *device = &front->registry.device;
    view_job job = {
        .front = front,
        .frame = front->batcher.frame,
        .view = view,
        .camera = kiln_camera_of_view(view, target->width, target->height, front->scene.own.bounds),
        .out = { .target = target->base.device_id,
                 .width = target->width,
                 .height = target->height,
                 .outputs = view->outputs,
                 .settings = kiln_settings_resolve(daemon, &target->overrides),
                 .background = view->background,
                 .environment = device_id(front, view->environment.id),
                 .image = device_id(front, view->image.id),
                 .effect = device_id(front, view->effect.id) },
    };

    job.out.cpu_path = kiln_takes_cpu_path(job.out.settings.geometry_path, device);
    job.camera.samples = job.out.samples = job.out.image ? 1 : samples_for(job.out.settings.samples, device);
    job.out.data_only = view->outputs & KILN_DATA_OUTPUTS &&
                        !(view->outputs & ~(KILN_DATA_OUTPUTS | KILN_OUTPUT_TIMINGS)) &&
                        !(target->flags & KILN_TARGET_SAMPLED);
    describe_surroundings(&job);

    kiln_buffer_clear(&front->items);
    if (!job.out.image && !cull(&job, &job.camera, false, NULL, &front->items))
        return false;
    front->batcher.job->timings.visible += KILN_COUNT(kiln_item, &front->items);
    if (!record_scene(&job) || (!job.out.data_only && !record_post(&job, target)))
        return false;
    if ((view->outputs & KILN_DATA_OUTPUTS || job.out.effect) && !record_data(&job))
        return false;
    if (job.out.image || job.out.effect || view->background == KILN_BACKGROUND_ENVIRONMENT)
        job.out.covered = (kiln_rect){ 0, 0, (int32_t)target->width, (int32_t)target->height };
    return kiln_buffer_append(&job.frame->views, &job.out, sizeof job.out);
}
