#include "context.h"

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

kiln_view_context kiln_view_context_begin(kiln_front *front, const kiln_view *view,
                                          const target_resource *target, const kiln_settings *daemon)
{
    const kiln_device *device = &front->registry.device;
    kiln_view_context v = {
        .front = front,
        .frame = front->batcher.frame,
        .view = view,
        .camera = kiln_camera_of_view(view, target->width, target->height, front->scene.bounds),
        .out = { .target = target->base.device_id,
                 .width = target->width,
                 .height = target->height,
                 .outputs = view->outputs,
                 .settings = kiln_settings_resolve(daemon, &target->overrides),
                 .environment = device_id(front, view->environment.id),
                 .image = device_id(front, view->image.id),
                 .effect = device_id(front, view->effect.id) },
    };
    v.out.cpu_path = kiln_takes_cpu_path(v.out.settings.geometry_path, device);
    v.camera.samples = v.out.samples = v.out.image ? 1 : samples_for(v.out.settings.samples, device);
    return v;
}

bool kiln_view_context_update_pvs(const kiln_view_context *v, const box *from)
{
    return kiln_pvs_update(&v->front->culler.pvs, &v->front->scene, &v->camera, from);
}

bool kiln_view_context_cull(const kiln_view_context *v, const kiln_camera *camera, bool shadow,
                            const kiln_planar_projection *flatten, kiln_item_array *items)
{
    const kiln_cull_plan plan = { .scene = &v->front->scene,
                                  .camera = camera,
                                  .viewer = &v->camera,
                                  .lod_bias = v->out.settings.lod_bias,
                                  .fine_px = v->may_list && !shadow ? v->out.settings.fine_px : 0,
                                  .shadow = shadow,
                                  .hide = !shadow && v->out.settings.pvs,
                                  .flatten = flatten,
                                  .fallback = &v->front->fallback,
                                  .override_cache = &v->front->override_cache,
                                  .culler = &v->front->culler };
    kiln_array_clear(items);
    return v->out.image || kiln_cull(&plan, items);
}

bool kiln_view_context_batch(kiln_view_context *v, const kiln_camera *camera, const kiln_item_array *items,
                             uint64_t features, kiln_pass *out, kiln_rect *covered)
{
    features |= camera->orthographic ? KILN_WITH(ORTHOGRAPHIC) : 0;
    const kiln_pass_plan plan = { camera,
                                  items,
                                  features,
                                  v->out.cpu_path,
                                  &v->uniforms,
                                  out == &v->out.scene ? &v->front->sprites : NULL,
                                  &v->front->culler.pvs,
                                  out == &v->out.scene && v->lists ? &v->front->fine : NULL };
    return kiln_batch(&v->front->batcher, &plan, out, covered);
}

bool kiln_view_context_batch_data(kiln_view_context *v, const kiln_item_array *items, kiln_pass *out,
                                  kiln_rect *covered)
{
    kiln_camera camera = v->camera;
    camera.samples = 1;
    return kiln_view_context_batch(v, &camera, items, KILN_WITH(DATA_PASS), out, covered);
}
