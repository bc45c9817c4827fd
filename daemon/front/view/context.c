#include "context.h"

static uint32_t samples_for(uint32_t wanted, const kiln_device *device)
{
    uint32_t samples = wanted > 1 ? 4 : 1;
    while (samples < wanted)
        samples *= 2;
    return KILN_MIN(samples, device->max_samples);
}

uint32_t kiln_view_device_id(const kiln_view_context *v, uint64_t handle)
{
    const kiln_resource *resource = kiln_handles_find(&v->scene->store->handles, handle, KILN_KIND_ANY);
    return resource ? resource->device_id : 0;
}

kiln_view_context kiln_view_context_of(kiln_recorder *recorder, kiln_submitted_view *given)
{
    const target_resource *target = given->target;
    const kiln_scene *scene = recorder->scene;
    const kiln_size size = kiln_submitted_size(given);
    const kiln_view *desc = &given->desc;
    kiln_view_context v = {
        .recorder = recorder,
        .scene = scene,
        .frame = recorder->frame,
        .stats = &recorder->job->timings,
        .given = given,
        .surroundings = desc,
        .probes.region = BOX_EMPTY,
        .mask = { desc->show_mask ? desc->show_mask : KILN_DEFAULT_MASK,
                  recorder->frame->compile_only ? desc->hide_mask & desc->portal_hide_mask
                                                : desc->hide_mask },
        .camera = kiln_camera_of_view(&given->desc, size.width, size.height, scene->bounds),
        .out = { .number = given - scene->submission->views.items,
                 .eye = given->eye,
                 .target = target->base.device_id,
                 .width = size.width,
                 .height = size.height,
                 .settings = kiln_settings_resolve(recorder->daemon, &target->overrides) },
    };
    if (v.out.settings.blend_srgb || v.out.settings.debug_view >= KILN_DEBUG_TRIANGLES)
        v.out.settings.passes = 1;
    v.out.cpu_path = kiln_takes_cpu_path(v.out.settings.geometry_path, recorder->device);
    v.camera.samples = v.out.samples = given->desc.image.id || v.out.settings.passes > 1
                                           ? 1
                                           : samples_for(v.out.settings.samples, recorder->device);
    return v;
}

void kiln_view_adopt(kiln_view_context *v, const kiln_view_context *step, uint32_t attachments)
{
    for (; attachments; attachments &= attachments - 1)
        v->out.attachments[__builtin_ctz(attachments)] = step->out.attachments[__builtin_ctz(attachments)];
}

kiln_view_context kiln_view_derive(const kiln_view_context *v, const kiln_camera *camera, uint32_t shared)
{
    kiln_view_context step = *v;
    step.camera = *camera;
    kiln_camera_derive(&step.camera);
    step.out.width = camera->width;
    step.out.height = camera->height;
    step.camera.samples = step.out.samples = 1;
    step.out.lends = 0;
    step.out.tile = (kiln_tile){ 0 };
    step.whole = NULL;
    step.out.is_step = true;
    step.out.covered = (kiln_rect){ 0 };
    memset(step.out.attachments, 0, sizeof step.out.attachments);
    kiln_view_adopt(&step, v, shared);
    return step;
}

bool kiln_view_gather_lights(const kiln_view_context *v)
{
    return kiln_lighting_gather(&v->recorder->lighting, v->scene, &v->sun, v->mask, v->lights,
                                kiln_view_whole_camera(v));
}

bool kiln_view_begin(kiln_view_context *v)
{
    v->out.index = v->frame->views.count;
    return kiln_array_push(&v->frame->views);
}

void kiln_view_end(kiln_view_context *v)
{
    kiln_shortcuts_choose(v->frame, &v->out, v->recorder->device);
    v->frame->views.items[v->out.index] = v->out;
}

bool kiln_view_add_pass(kiln_view_context *v, kiln_pass pass)
{
    return kiln_frame_add_pass(v->frame, &v->out, pass);
}

static bool cull(const kiln_view_context *v, kiln_cull_plan plan, kiln_item_array *items)
{
    plan.scene = v->scene;
    plan.viewer = &v->camera;
    plan.mask = v->mask;
    plan.everything = v->frame->compile_only;
    plan.hide &= !plan.everything;
    plan.lod_bias = v->out.settings.lod_bias;
    plan.fallback = &v->recorder->fallback;
    plan.override_cache = &v->recorder->override_cache;
    plan.culler = &v->recorder->culler;
    kiln_array_clear(items);
    return v->given->desc.image.id || kiln_cull(&plan, items);
}

bool kiln_view_update_pvs(const kiln_view_context *v, const box *from)
{
    return kiln_pvs_update(&v->recorder->culler.pvs, v->scene, v->mask, &v->camera, from);
}

bool kiln_view_cull_visible(const kiln_view_context *v)
{
    return cull(v, (kiln_cull_plan){ .camera = kiln_view_whole_camera(v), .hide = v->out.settings.pvs },
                &v->recorder->items);
}

bool kiln_view_cull(const kiln_view_context *v, const box *from)
{
    return kiln_view_update_pvs(v, from) && kiln_view_cull_visible(v);
}

bool kiln_view_cull_casters(const kiln_view_context *v, const kiln_camera *camera,
                            const kiln_planar_projection *flatten)
{
    return cull(v, (kiln_cull_plan){ .camera = camera, .shadow = true, .flatten = flatten },
                &v->recorder->other_items);
}

static kiln_batch_plan complete(kiln_view_context *v, kiln_batch_plan plan)
{
    plan.view = &v->out;
    plan.uniforms = &v->uniforms;
    plan.pvs = &v->recorder->culler.pvs;
    plan.camera = plan.camera ? plan.camera : &v->camera;
    plan.view_features |= plan.camera->orthographic ? KILN_VIEW_WITH(ORTHOGRAPHIC) : 0;
    return plan;
}

bool kiln_view_batch(kiln_view_context *v, kiln_batch_plan plan, kiln_draw_list *out)
{
    plan = complete(v, plan);
    return kiln_batch(&v->recorder->batcher, &plan, out);
}

bool kiln_view_batch_data(kiln_view_context *v, kiln_item_array *items, kiln_rect *covered,
                          kiln_draw_list *out)
{
    kiln_camera camera = v->camera;
    camera.samples = 1;
    return kiln_view_batch(
        v,
        (kiln_batch_plan){ .camera = &camera, .items = items, .mode = KILN_SHADE_DATA, .covered = covered },
        out);
}

bool kiln_view_batch_raster(kiln_view_context *v, kiln_item_array *items, uint32_t outputs)
{
    kiln_camera camera = v->camera;
    camera.samples = 1;
    kiln_batch_plan plan =
        complete(v, (kiln_batch_plan){ .camera = &camera, .items = items, .mode = KILN_SHADE_DATA });
    v->raster = (kiln_pass){ KILN_PASS_READ_RASTER, .raster.outputs = outputs };
    return kiln_batch_raster(&v->recorder->batcher, &plan, &v->raster);
}
