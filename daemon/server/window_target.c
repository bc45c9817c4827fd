#include "window_target.h"
#include "views.h"

#include <stdlib.h>

typedef struct kiln_window_view {
    uint64_t target;
    uint32_t view;
    bool returned; /* the client asked for its colour too */
} window_view;

/* Everything that a window reports passes through here. Whatever the daemon wants for itself, it takes before
 * the event is posted. */
static void handle_event(void *owner, const kiln_event *given)
{
    kiln_window_target *window_target = owner;
    kiln_event event = *given;
    event.target.id = window_target->handle;
    if (event.type == KILN_EVENT_RESIZE) {
        const uint32_t max_side = window_target->server->settings.limits.side;
        window_target->target->width = event.width = KILN_MIN(event.width, max_side);
        window_target->target->height = event.height = KILN_MIN(event.height, max_side);
        window_target->target->scale = event.scale;
        window_target->session->settings_unreported = true;
    }
    if (!kiln_console_input_takes(window_target, &event))
        kiln_session_post(window_target->session, &event);
}

static void close_window(kiln_resource *resource)
{
    kiln_window_target *window_target = ((target_resource *)resource)->window_target;
    kiln_window_close(window_target->window);
    kiln_console_input_finish(&window_target->input);
    window_target->session->windows--;
    free(window_target);
}

static kiln_status open_window(kiln_window_target *window_target, const kiln_change *change, kiln_error *err)
{
    const kiln_target_desc *desc = &change->body->target;
    kiln_session *session = window_target->session;
    const kiln_window_plan plan = { desc->width, desc->height, desc->label ? desc->label : session->name,
                                    handle_event, window_target };
    KILN_TRY(kiln_window_open(&window_target->server->desktop, &plan, &window_target->window, err));
    const kiln_status status = kiln_target_define(change, err);
    if (status) {
        kiln_window_close(window_target->window);
        return status;
    }
    window_target->target = kiln_handles_find(&session->store.handles, change->handle, KILN_KIND_TARGET);
    window_target->target->window_target = window_target;
    window_target->target->base.finish = close_window;
    session->windows++;
    kiln_window_announce(window_target->window);
    return KILN_OK;
}

kiln_status kiln_window_target_define(kiln_server *server, kiln_session *session, const kiln_change *change,
                                      kiln_error *err)
{
    const kiln_target_desc *desc = &change->body->target;
    const target_resource *live = change->live;
    if (live ? !live->window_target : !(desc->flags & KILN_TARGET_WINDOW))
        return kiln_target_define(change, err);
    KILN_TRY(kiln_target_check(change, err));
    if (live) {
        kiln_target_publish(change, change->live);
        kiln_window_resize(live->window_target->window, desc->width, desc->height);
        session->settings_unreported = true; /* the size is only asked for */
        return KILN_OK;
    }
    if (desc->flags & KILN_TARGET_SAMPLED)
        return kiln_fail(err, KILN_ERR_INVALID, "flags has both window and sampled; use a target for each");
    if (session->windows == KILN_MAX_WINDOWS)
        return kiln_fail(err, KILN_ERR_LIMIT, "a client can have at most %d windows", KILN_MAX_WINDOWS);

    kiln_window_target *window_target = malloc(sizeof *window_target);
    if (!window_target)
        return kiln_fail_memory(err);
    *window_target = (kiln_window_target){ server, session, .handle = change->handle };
    const kiln_status status = open_window(window_target, change, err);
    if (status)
        free(window_target);
    return status;
}

kiln_status kiln_window_target_change(const kiln_change *change, kiln_error *err)
{
    const kiln_window_desc *desc = &change->body->window;
    kiln_window_target *window_target = ((target_resource *)change->live)->window_target;
    if (!window_target)
        return kiln_fail(err, KILN_ERR_INVALID, "the target is not a window; create it with that flag");
    if (desc->title)
        kiln_window_set_title(window_target->window, desc->title);
    window_target->flags = desc->flags;
    kiln_console_input_apply_flags(window_target);
    return KILN_OK;
}

kiln_status kiln_window_targets_expect(kiln_request *request, kiln_error *err)
{
    kiln_views views = kiln_views_of(request);
    for (uint32_t i = 0; request->session->windows && kiln_views_next(&views); i++) {
        const window_view wanted = { views.view.target.id, i, views.view.outputs & KILN_OUTPUT_COLOR };
        if (views.target && views.target->window_target &&
            !kiln_array_append(&request->window_views, &wanted, 1))
            return kiln_fail_memory(err);
    }
    return KILN_OK;
}

static kiln_pixels *take_pixels(kiln_job *job, size_t index, bool stay_in_job)
{
    kiln_pixels **place = &job->pixels.items[index], *pixels = *place;
    if (stay_in_job)
        return kiln_pixels_share(pixels);
    kiln_array_remove(&job->pixels, place, 1);
    kiln_array_remove(&job->images, &job->images.items[index], 1);
    return pixels;
}

void kiln_window_targets_show(kiln_request *request)
{
    kiln_job *job = &request->job;
    kiln_array_for_each(const window_view, wanted, &request->window_views)
        for (size_t i = 0; !job->error.code && i < job->images.count; i++) {
            const kiln_image_record image = job->images.items[i];
            if (image.view != wanted->view || image.output != KILN_OUTPUT_COLOR)
                continue;
            const target_resource *target =
                kiln_handles_find(&request->session->store.handles, wanted->target, KILN_KIND_TARGET);
            kiln_pixels *pixels = take_pixels(job, i, wanted->returned);
            if (target)
                kiln_console_input_show(target->window_target, pixels, image.width, image.height);
            else
                kiln_pixels_release(pixels);
            break;
        }
}
