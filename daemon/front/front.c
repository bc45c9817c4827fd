#include "front.h"
#include "overlay/overlay.h"
#include "resource/group.h"
#include "resource/texture.h"
#include "view/pick.h"
#include "view/view.h"
#include "view/viewports.h"

#include <stdlib.h>

struct kiln_front {
    kiln_registry registry;
    kiln_scene scene;
    kiln_recorder recorder;
};

kiln_front *kiln_front_create(const kiln_device *device, const kiln_limits *limits)
{
    kiln_front *front = calloc(1, sizeof *front);
    if (!front || !kiln_batcher_init(&front->recorder.batcher)) {
        free(front);
        return NULL;
    }
    front->registry = (kiln_registry){ .device = *device, .limits = *limits };
    front->recorder.device = &front->registry.device;
    front->recorder.scene = &front->scene;
    kiln_material_init_default(&front->recorder.fallback);
    return front;
}

static void finish_recorder(kiln_recorder *recorder)
{
    kiln_override_cache_finish(&recorder->override_cache);
    kiln_culler_finish(&recorder->culler);
    kiln_batcher_finish(&recorder->batcher);
    kiln_shadow_atlas_finish(&recorder->shadow_atlas);
    kiln_canvas_finish(&recorder->canvas);
    kiln_ground_finish(&recorder->ground);
    kiln_array_finish(&recorder->items);
    kiln_array_finish(&recorder->pictures);
    kiln_array_finish(&recorder->other_items);
    kiln_sprite_queue_finish(&recorder->sprites);
    kiln_lighting_finish(&recorder->lighting);
}

void kiln_front_destroy(kiln_front *front)
{
    if (!front)
        return;
    kiln_scene_finish(&front->scene);
    kiln_registry_finish(&front->registry);
    finish_recorder(&front->recorder);
    free(front);
}

kiln_store kiln_front_new_store(kiln_front *front, uint32_t session)
{
    return (kiln_store){ &front->registry, .session = session };
}

kiln_status kiln_front_change(kiln_front *front, kiln_message_type type, const kiln_change *change,
                              kiln_error *err)
{
    switch (type) {
    case KILN_MSG_MESH: return kiln_mesh_define(change, err);
    case KILN_MSG_MESH_WRITE: return kiln_mesh_change(change, err);
    case KILN_MSG_MESH_RESIZE: return kiln_mesh_reshape(change, err);
    case KILN_MSG_TEXTURE: return kiln_texture_define(change, err);
    case KILN_MSG_TEXTURE_WRITE: return kiln_texture_change(change, err);
    case KILN_MSG_MATERIAL: return kiln_material_define(change, err);
    case KILN_MSG_MODEL: return kiln_model_define(change, err);
    case KILN_MSG_WORLD: return kiln_world_define(change, err);
    case KILN_MSG_GROUP: return kiln_group_define(change, err);
    case KILN_MSG_ENVIRONMENT: return kiln_environment_define(change, err);
    case KILN_MSG_FONT: return kiln_font_define(&kiln_front_typesetter(front)->fonts, change, err);
    case KILN_MSG_SHADER_SET: return kiln_shader_change(change, err);
    case KILN_MSG_DESTROY:
        kiln_resource_release(kiln_handles_remove(&change->store->handles, change->handle));
        return KILN_OK;
    default:
        return kiln_fail(err, KILN_ERR_UNSUPPORTED, "the message's type is %u, which is not a request", type);
    }
}

kiln_status kiln_front_measure(kiln_front *front, const kiln_change *request, json_t **out, kiln_error *err)
{
    return kiln_overlay_measure(&front->recorder.canvas, request, out, err);
}

size_t kiln_front_resource_bytes(const kiln_front *front)
{
    return front->registry.bytes;
}

bool kiln_front_needs_sweeping(const kiln_front *front)
{
    return kiln_registry_needs_sweeping(&front->registry);
}

void kiln_front_sweep(kiln_front *front, kiln_frame *frame)
{
    kiln_registry_sweep(&front->registry, frame);
}

kiln_typesetter *kiln_front_typesetter(kiln_front *front)
{
    return &front->recorder.canvas.setter;
}

/* Also takes back what was counted of them. */
static void drop_passes(const kiln_frame_request *request)
{
    kiln_timings *stats = &request->job->timings;
    stats->draws = stats->triangles = stats->visible = stats->unshadowed = 0;
    request->job->pick_queries.count = 0;
    kiln_frame_drop_passes(request->frame);
}

static bool record_views(kiln_recorder *recorder, const kiln_frame_request *request)
{
    recorder->daemon = request->daemon;
    recorder->frame = request->frame;
    recorder->job = request->job;
    recorder->override_cache.used = recorder->shadow_atlas.attachment = recorder->pictures.count = 0;
    request->frame->serial = ++recorder->serial;
    request->frame->compile_only = request->submission->flags & KILN_FRAME_COMPILE_ONLY;
    kiln_batcher_begin_frame(&recorder->batcher, request->frame, request->job, request->daemon->watchdog_s);
    kiln_overlay_begin_frame(&recorder->canvas, request->store, request->frame, request->job);
    kiln_array_for_each(kiln_submitted_view, view, &request->submission->views)
        if (!kiln_view_record(recorder, view))
            return false;
    return request->frame->compile_only || kiln_picks_record(recorder);
}

kiln_status kiln_front_record(kiln_front *front, const kiln_frame_request *request, kiln_error *err)
{
    kiln_recorder *recorder = &front->recorder;
    const kiln_error *overlay_error = &recorder->canvas.error;
    KILN_TRY(kiln_scene_build(&front->scene, request->store, request->submission, request->stage, err));
    if (record_views(recorder, request))
        return KILN_OK;
    /* A full glyph atlas starts again with this frame's glyphs alone. Earlier frames are drawn before that
     * happens. */
    if (overlay_error->code == KILN_ERR_LIMIT) {
        kiln_atlas_finish(&recorder->canvas.atlas);
        drop_passes(request);
        if (record_views(recorder, request))
            return KILN_OK;
    }
    if (overlay_error->code)
        return kiln_fail(err, overlay_error->code, "%s", overlay_error->message);
    if (recorder->batcher.deadline.passed)
        return kiln_fail(err, KILN_ERR_LIMIT,
                         "the frame's geometry is not ready within watchdog_s, which is %g",
                         request->daemon->watchdog_s);
    return kiln_fail_memory(err);
}

static void release_own_layer(kiln_front *front)
{
    if (front->scene.own)
        kiln_layer_release_resources(front->scene.own);
}

void kiln_front_commit(kiln_front *front, const kiln_frame_request *request, kiln_layer **kept)
{
    request->frame->drawing = request->job;
    kiln_array_for_each(const kiln_submitted_view, view, &request->submission->views) {
        if (view->moves_eye)
            view->target->adapted_at_s[view->eye] = view->adapted_at_s;
        kiln_target_commit_probes(view->target, request->frame->serial);
    }
    if (request->stage && kiln_submission_is_staged(request->submission)) {
        kiln_layer *old = *kept;
        *kept = front->scene.own;
        front->scene.own = old;
    }
    release_own_layer(front);
}

void kiln_front_abandon(kiln_front *front, const kiln_frame_request *request)
{
    drop_passes(request);
    release_own_layer(front);
}

/* A frame that failed on the device may have left them half drawn. */
static void forget_probes(const kiln_store *store, const kiln_submission *submission)
{
    kiln_array_for_each(const kiln_submitted_view, view, &submission->views) {
        const target_resource *target =
            kiln_handles_find(&store->handles, view->desc.target.id, KILN_KIND_TARGET);
        if (target && target->probes)
            target->probes->recipe = 0;
    }
}

void kiln_front_conclude(const kiln_store *store, const kiln_submission *submission, kiln_job *job)
{
    if (job->error.code)
        forget_probes(store, submission);
    if (job->error.code || submission->flags & KILN_FRAME_COMPILE_ONLY)
        return;
    kiln_picks_resolve(job);
    kiln_viewports_share_colors(submission, job);
    kiln_array_for_each(const kiln_submitted_view, view, &submission->views) {
        target_resource *target = kiln_handles_find(&store->handles, view->desc.target.id, KILN_KIND_TARGET);
        if (target && target->history.last_done_ms != job->timings.done_ms) /* it may have several views */
            kiln_history_add(&target->history, &job->timings);
    }
}
