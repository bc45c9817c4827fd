#include "front.h"
#include "format.h"
#include "resource/image.h"
#include "view/pick.h"
#include "view/view.h"

void kiln_front_init(kiln_front *front, const kiln_device *device, const kiln_limits *limits)
{
    *front = (kiln_front){ .registry = { .device = *device, .limits = *limits } };
    kiln_material_init_default(&front->fallback);
    kiln_batcher_init(&front->batcher);
}

void kiln_front_finish(kiln_front *front)
{
    kiln_registry_finish(&front->registry);
    kiln_scene_finish(&front->scene);
    kiln_overlay_finish(&front->overlay);
    kiln_array_finish(&front->items);
    kiln_array_finish(&front->casters);
    kiln_override_cache_finish(&front->override_cache);
    kiln_culler_finish(&front->culler);
    kiln_array_finish(&front->fine.draws);
    kiln_sprite_queue_finish(&front->sprites);
    kiln_lighting_finish(&front->lighting);
    kiln_batcher_finish(&front->batcher);
}

static target_resource *target_of(const kiln_store *store, const kiln_view *view)
{
    return kiln_handles_find(&store->handles, view->target.id, KILN_KIND_TARGET);
}

static kiln_status give_up(const kiln_batcher *batcher, kiln_error *err)
{
    kiln_frame_drop_views(batcher->frame);
    if (!batcher->deadline.passed)
        return kiln_fail_memory(err);
    return kiln_fail(err, KILN_ERR_LIMIT, "the frame's geometry is not ready within watchdog_s, which is %g",
                     batcher->deadline.allowed_s);
}

kiln_status kiln_front_record(kiln_front *front, kiln_store *store, const kiln_settings *settings,
                              kiln_blob body, kiln_frame *frame, kiln_job *job, uint64_t *output_bytes,
                              kiln_error *err)
{
    *output_bytes = 0;
    KILN_TRY(kiln_scene_read(&front->scene, store, body, err));
    KILN_TRY(kiln_overlay_read(&front->overlay, store, body, err));
    store->time_s = isnan(front->scene.time_s) ? 0 : front->scene.time_s;
    front->override_cache.used = 0;
    kiln_batcher_begin_frame(&front->batcher, frame, job, settings->watchdog_s);
    kiln_array_for_each(kiln_view, view, &front->scene.views) {
        target_resource *target = target_of(store, view);
        /* A window's images cost no credit, since its client cannot know what size they will be. */
        if (target->flags & KILN_TARGET_WINDOW)
            view->outputs |= KILN_OUTPUT_COLOR;
        else
            *output_bytes += kiln_outputs_bytes(view->outputs, target->width, target->height);
        if (!kiln_view_record(front, view, target, settings))
            return give_up(&front->batcher, err);
    }
    KILN_TRY(kiln_overlay_record(&front->overlay, &front->scene.views, frame, job, err));
    if (!kiln_picks_record(front, settings))
        return give_up(&front->batcher, err);
    frame->drawing = job;
    return KILN_OK;
}

/* The later frame may name targets that do not exist yet, so it is not checked here. */
static bool draws_target(kiln_blob body, kiln_target target)
{
    kiln_record record;
    while (body.size && !kiln_record_next(&body, &record, NULL))
        for (size_t i = 0; record.type == KILN_RECORD_VIEW && i < record.count; i++) {
            kiln_view view;
            KILN_RECORD_PEEK(&view, &record, i);
            if (view.target.id == target.id)
                return true;
        }
    return false;
}

bool kiln_front_drop(kiln_front *front, kiln_store *store, kiln_blob body, kiln_blob later, bool is_next)
{
    if (kiln_scene_skim(&front->scene, store, body, NULL))
        return false;
    kiln_array_for_each(const kiln_view, view, &front->scene.views)
        if (!draws_target(later, view->target) ||
            (!is_next && target_of(store, view)->flags & KILN_TARGET_SAMPLED))
            return false;
    kiln_array_for_each(const kiln_view, view, &front->scene.views) {
        kiln_history_drop(&target_of(store, view)->history);
        if (view->flags & KILN_VIEW_RESET_ADAPTATION || isnan(front->scene.time_s))
            target_of(store, view)->adapted_at_s = NAN;
    }
    return true;
}
