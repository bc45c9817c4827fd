/* builder.c: the front end's work on one frame, from its submission to its passes. */
#include "front.h"
#include "overlay/overlay.h"
#include "view/pick.h"
#include "view/view.h"
#include "view/viewports.h"

#include <stdlib.h>

struct kiln_frame_builder {
    kiln_scene scene;
    kiln_recorder recorder;
};

kiln_frame_builder *kiln_frame_builder_create(kiln_front *front)
{
    kiln_frame_builder *builder = calloc(1, sizeof *builder);
    if (!builder || !kiln_batcher_init(&builder->recorder.batcher)) {
        free(builder);
        return NULL;
    }
    builder->recorder.scene = &builder->scene;
    builder->recorder.canvas.setter = kiln_front_typesetter(front);
    kiln_material_init_default(&builder->recorder.fallback);
    return builder;
}

void kiln_frame_builder_destroy(kiln_frame_builder *builder)
{
    if (!builder)
        return;
    kiln_recorder *recorder = &builder->recorder;
    kiln_scene_finish(&builder->scene);
    kiln_override_cache_finish(&recorder->override_cache);
    kiln_culler_finish(&recorder->culler);
    kiln_batcher_finish(&recorder->batcher);
    kiln_shadow_atlas_finish(&recorder->shadow_atlas);
    kiln_canvas_finish(&recorder->canvas);
    kiln_ground_finish(&recorder->ground);
    kiln_array_finish(&recorder->items);
    kiln_array_finish(&recorder->pictures);
    kiln_array_finish(&recorder->other_items);
    kiln_array_finish(&recorder->shaded_items);
    kiln_sprite_queue_finish(&recorder->sprites);
    kiln_lighting_finish(&recorder->lighting);
    free(builder);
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
    recorder->device = &request->store->registry->device;
    recorder->batcher.helpers = request->helpers;
    recorder->refusal.code = KILN_OK;
    recorder->daemon = request->daemon;
    recorder->frame = request->frame;
    recorder->job = request->job;
    recorder->override_cache.used = recorder->shadow_atlas.attachment = recorder->pictures.count = 0;
    request->frame->serial = ++request->store->registry->frames_recorded;
    request->frame->compile_only = request->submission->flags & KILN_FRAME_COMPILE_ONLY;
    kiln_batcher_begin_frame(&recorder->batcher, request->frame, request->job, request->daemon->watchdog_s,
                             recorder->scene->layers.count > 1);
    kiln_overlay_begin_frame(&recorder->canvas, request->store, request->frame, request->job);
    kiln_array_for_each(kiln_submitted_view, view, &request->submission->views)
        if (!kiln_view_record(recorder, view))
            return false;
    return request->frame->compile_only || kiln_picks_record(recorder);
}

kiln_status kiln_front_record(const kiln_frame_request *request, kiln_error *err)
{
    kiln_recorder *recorder = &request->builder->recorder;
    const kiln_error *overlay_error = &recorder->canvas.error;
    KILN_TRY(
        kiln_scene_build(&request->builder->scene, request->store, request->submission, request->stage, err));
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
    const kiln_error *refusal = overlay_error->code ? overlay_error : &recorder->refusal;
    if (refusal->code)
        return kiln_fail(err, refusal->code, "%s", refusal->message);
    if (recorder->batcher.deadline.passed)
        return kiln_fail(err, KILN_ERR_LIMIT,
                         "the frame's geometry is not ready within watchdog_s, which is %g",
                         request->daemon->watchdog_s);
    return kiln_fail_memory(err);
}

static void release_own_layer(kiln_frame_builder *builder)
{
    if (builder->scene.own)
        kiln_layer_release_resources(builder->scene.own);
}

void kiln_front_commit(const kiln_frame_request *request, kiln_layer **kept)
{
    request->frame->drawing = request->job;
    kiln_array_for_each(const kiln_submitted_view, view, &request->submission->views) {
        if (view->moves_eye)
            view->target->adapted_at_s[view->eye] = view->adapted_at_s;
        kiln_target_commit_probes(view->target, request->frame->serial);
    }
    if (request->stage && kiln_submission_is_staged(request->submission)) {
        kiln_layer *old = *kept;
        *kept = request->builder->scene.own;
        request->builder->scene.own = old;
    }
    release_own_layer(request->builder);
}

void kiln_front_abandon(const kiln_frame_request *request)
{
    drop_passes(request);
    release_own_layer(request->builder);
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
