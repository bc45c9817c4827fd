#include "submission.h"
#include "format.h"
#include "items.h"
#include "resource/group.h"

static kiln_status decode_views(kiln_submission *submission, const kiln_record *record, kiln_error *err)
{
    const size_t first = submission->views.count;
    KILN_TRY(kiln_check_item_count(record, first, KILN_MAX_VIEWS, err));
    kiln_submitted_view *views = kiln_array_append(&submission->views, NULL, record->count);
    if (!views)
        return kiln_fail_memory(err);
    for (size_t i = 0; i < record->count; i++) {
        views[i].records_before = submission->records.count;
        KILN_TRY(kiln_decode_item(record, i, first + i, &views[i].desc, err));
    }
    return KILN_OK;
}

static kiln_status decode_record(kiln_submission *submission, const kiln_store *store,
                                 const kiln_record *record, kiln_error *err)
{
    switch (record->type) {
    case KILN_RECORD_TIME:
        for (size_t i = 0; i < record->count; i++)
            KILN_TRY(kiln_read_item(store, record, i, i, &submission->time_s, err));
        return KILN_OK;
    case KILN_RECORD_FLAGS:
        for (size_t i = 0; i < record->count; i++) {
            kiln_word flags;
            KILN_TRY(kiln_read_item(store, record, i, i, &flags, err));
            submission->flags |= flags.value;
        }
        return KILN_OK;
    case KILN_RECORD_VIEW: return decode_views(submission, record, err);
    default: break;
    }
    const uint32_t offset = record->items - sizeof(kiln_record_header) - (const char *)submission->body.data;
    return kiln_array_append(&submission->records, &offset, 1) ? KILN_OK : kiln_fail_memory(err);
}

kiln_status kiln_submission_decode(kiln_submission *submission, const kiln_store *store, kiln_blob body,
                                   kiln_error *err)
{
    submission->body = body;
    submission->time_s = NAN;
    submission->flags = 0;
    while (body.size) {
        kiln_record record;
        KILN_TRY(kiln_record_next(&body, &record, err));
        KILN_TRY(decode_record(submission, store, &record, err));
    }
    return KILN_OK;
}

static kiln_status check_lens(const kiln_view *view, kiln_error *err)
{
    const affine camera = affine_load(view->camera);
    if (length3(cross3(normalize3(camera.y), normalize3(camera.z))) < 1e-4F)
        return kiln_fail(err, KILN_ERR_INVALID, "camera is singular: its Y and Z axes are 0 or parallel");
    if (view->projection == KILN_PROJECTION_ORTHOGRAPHIC && view->height_m == 0)
        return kiln_fail(err, KILN_ERR_INVALID, "height_m is 0; an orthographic view needs one");
    if (view->projection == KILN_PROJECTION_INTRINSICS &&
        (view->intrinsics[0] <= 0 || view->intrinsics[1] <= 0))
        return kiln_fail(err, KILN_ERR_INVALID, "intrinsics has fx %g and fy %g; both must be above 0",
                         view->intrinsics[0], view->intrinsics[1]);
    if (view->far_m != 0 && view->far_m <= kiln_view_near(view))
        return kiln_fail(err, KILN_ERR_INVALID, "far_m is %g; use more than near_m, %g, or 0 for no limit",
                         view->far_m, kiln_view_near(view));
    return KILN_OK;
}

static kiln_status check_view(const kiln_view *view, const kiln_handles *handles, kiln_error *err)
{
    const bool image = view->image.id != 0;
    const shader_resource *effect = kiln_handles_find(handles, view->effect.id, KILN_KIND_SHADER);
    if (effect && !effect->stages[KILN_STAGE_SCREEN])
        return kiln_fail(err, KILN_ERR_INVALID, "effect is a shader with no screen source");
    if (view->background == KILN_BACKGROUND_ENVIRONMENT && (!view->environment.id || image))
        return kiln_fail(err, KILN_ERR_INVALID, "background is environment, but the view has %s",
                         image ? "an image" : "none");
    if (view->shadow_plane_opacity > 0 && length3(normalize3(load3(view->shadow_plane))) == 0)
        return kiln_fail(err, KILN_ERR_INVALID,
                         "shadow_plane has the normal 0 0 0; a floor at y = 0 is 0 1 0 0");
    if (kiln_view_has_viewport(view) && !(view->viewport[2] >= 0.5F && view->viewport[3] >= 0.5F))
        return kiln_fail(err, KILN_ERR_INVALID, "viewport is %g by %g; it needs at least one pixel",
                         view->viewport[2], view->viewport[3]);
    return check_lens(view, err);
}

static bool is_metered(const kiln_view *view)
{
    return !(view->flags & KILN_VIEW_NO_TONE_MAP) || view->outputs & KILN_OUTPUT_STATS;
}

/* Views that fill a target share its first eye. Viewports have one each, while those last. */
static void find_composed(kiln_submission *submission)
{
    kiln_array_for_each(kiln_submitted_view, view, &submission->views) {
        uint32_t metered_before = 0;
        kiln_array_for_each(const kiln_submitted_view, other, &submission->views) {
            view->composed |= other->target == view->target && kiln_view_has_viewport(&other->desc);
            metered_before += other->target == view->target && other < view && is_metered(&other->desc);
        }
        const bool spare = submission->flags & KILN_FRAME_COMPILE_ONLY || !is_metered(&view->desc) ||
                           (view->composed && metered_before >= KILN_EYES);
        view->eye = spare ? KILN_SPARE_EYE : view->composed ? metered_before : 0;
    }
}

kiln_status kiln_submission_check(kiln_submission *submission, const kiln_store *store, kiln_error *err)
{
    if (submission->checked)
        return KILN_OK;
    for (size_t i = 0; i < submission->views.count; i++) {
        kiln_submitted_view *view = &submission->views.items[i];
        kiln_view *desc = &view->desc;
        KILN_TRY(kiln_check_item(store, KILN_RECORD_VIEW, i, desc, err));
        desc->projection = store->is_replay ? desc->projection : kiln_view_projection(desc);
        if (check_view(desc, &store->handles, err)) {
            kiln_error_prefix(err, "view %zu: ", i);
            return KILN_ERR_INVALID;
        }
        view->target = kiln_handles_find(&store->handles, desc->target.id, KILN_KIND_TARGET);
        view->outputs = desc->outputs | (view->target->flags & KILN_TARGET_WINDOW ? KILN_OUTPUT_COLOR : 0);
    }
    find_composed(submission);
    submission->checked = true;
    return KILN_OK;
}

static uint64_t count_parts(const kiln_store *store, const kiln_record *entities)
{
    uint64_t parts = 0;
    for (size_t i = 0; i < entities->count; i++) {
        const kiln_entity entity = kiln_entity_read(entities->items + i * entities->stride, entities->stride);
        const model_resource *model = kiln_handles_find(&store->handles, entity.model.id, KILN_KIND_MODEL);
        parts += KILN_MAX(model ? model->parts.count : 0, 1);
    }
    return parts;
}

static uint64_t count_members(const kiln_store *store, const kiln_record *groups)
{
    uint64_t members = 0;
    for (size_t i = 0; i < groups->count; i++) {
        kiln_group handle;
        KILN_RECORD_PEEK(&handle, groups, i);
        const group_resource *group = kiln_handles_find(&store->handles, handle.id, KILN_KIND_GROUP);
        members += group ? group->layer->entities.count : 0;
    }
    return members;
}

static uint64_t count_entities(const kiln_submission *submission, const kiln_store *store, bool by_parts)
{
    uint64_t count = 0;
    for (size_t i = 0; i < submission->records.count; i++) {
        const kiln_record record = kiln_submission_record(submission, i, submission->body.data);
        if (record.type == KILN_RECORD_ENTITY)
            count += by_parts ? count_parts(store, &record) : record.count;
        else if (record.type == KILN_RECORD_GROUP)
            count += count_members(store, &record);
    }
    return count;
}

kiln_status kiln_submission_check_limits(const kiln_submission *submission, const kiln_store *store,
                                         kiln_error *err)
{
    const kiln_limits *limits = &store->registry->limits;
    uint64_t entities = count_entities(submission, store, false), pixels = 0;
    /* Looking up every model takes time, so that is done only if it could matter. */
    if (entities <= limits->entities && entities * store->most_parts > limits->entities)
        entities = count_entities(submission, store, true);
    kiln_array_for_each(const kiln_submitted_view, view, &submission->views) {
        const kiln_size size = kiln_submitted_size(view);
        KILN_TRY(kiln_blame_item(
            view->composed ? kiln_limit_image(limits, KILN_MAX(size.width, view->target->width),
                                              KILN_MAX(size.height, view->target->height), err)
                           : kiln_limit_target(limits, size.width, size.height, view->target->flags, err),
            KILN_RECORD_VIEW, view - submission->views.items, err));
        pixels += (uint64_t)size.width * size.height;
    }
    return kiln_limit_frame(limits, entities, pixels, err);
}

/* A window's images cost no credit, since its client cannot know what size they will be. */
uint64_t kiln_submission_returned_bytes(const kiln_submission *submission)
{
    uint64_t bytes = 0;
    kiln_array_for_each(const kiln_submitted_view, view, &submission->views)
        if (!(view->target->flags & KILN_TARGET_WINDOW) && !(submission->flags & KILN_FRAME_COMPILE_ONLY))
            bytes += kiln_view_returned_bytes(&view->desc,
                                              (kiln_size){ view->target->width, view->target->height });
    return bytes;
}

bool kiln_submission_is_last_of_target(const kiln_submission *submission, const kiln_submitted_view *view)
{
    for (const kiln_submitted_view *later = view + 1;
         later < submission->views.items + submission->views.count; later++)
        if (later->desc.target.id == view->desc.target.id)
            return false;
    return true;
}

static bool draws_target(const kiln_submission *submission, kiln_target target)
{
    kiln_array_for_each(const kiln_submitted_view, view, &submission->views)
        if (view->desc.target.id == target.id)
            return true;
    return false;
}

bool kiln_submission_is_replaced(const kiln_submission *submission, const kiln_submission *later,
                                 bool is_next)
{
    if (submission->flags != later->flags || submission->flags & KILN_FRAME_COMPILE_ONLY)
        return false;
    kiln_array_for_each(const kiln_submitted_view, view, &submission->views)
        if (!draws_target(later, view->desc.target) ||
            (!is_next && view->target->flags & KILN_TARGET_SAMPLED))
            return false;
    return true;
}

void kiln_submission_drop(const kiln_submission *submission)
{
    kiln_array_for_each(const kiln_submitted_view, view, &submission->views) {
        if (!view->composed || kiln_submission_is_last_of_target(submission, view))
            kiln_history_drop(&view->target->history);
        if (view->desc.flags & KILN_VIEW_RESET_ADAPTATION || isnan(submission->time_s))
            kiln_target_reset_adaptation(view->target);
    }
}

void kiln_submission_clear(kiln_submission *submission)
{
    enum { KEPT_RECORDS = 256 }; /* each of the many spare requests has a submission */
    submission->views.count = submission->records.count = 0;
    kiln_array_trim(&submission->records, KEPT_RECORDS);
    submission->checked = false;
}

void kiln_submission_finish(kiln_submission *submission)
{
    kiln_array_finish(&submission->views);
    kiln_array_finish(&submission->records);
}
