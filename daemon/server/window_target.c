#include "window_target.h"
#include "targets.h"

#include <stdlib.h>

/* Everything that a window reports passes through here. The console takes what it wants before the event is
 * posted. */
static void handle_event(void *owner, const kiln_event *given)
{
    kiln_window_target *shown = owner;
    kiln_event event = *given;
    event.target.id = shown->handle;
    if (event.type == KILN_EVENT_RESIZE) {
        const uint32_t max_side = shown->server->settings.limits.side;
        event.width = KILN_MIN(event.width, max_side);
        event.height = KILN_MIN(event.height, max_side);
        kiln_target_fit_window(shown->target, event.width, event.height, event.scale);
        shown->session->settings_unreported = true;
    }
    if (!kiln_console_input_takes(shown, &event))
        kiln_session_post(shown->session, &event);
}

kiln_status kiln_window_target_open(kiln_server *server, kiln_session *session, const kiln_change *change,
                                    kiln_window_target **out, kiln_error *err)
{
    const kiln_target_desc *desc = &change->body->target;
    if (desc->flags & KILN_TARGET_SAMPLED)
        return kiln_fail(err, KILN_ERR_INVALID, "flags has both window and sampled; use a target for each");
    if (session->windows == KILN_MAX_WINDOWS)
        return kiln_fail(err, KILN_ERR_LIMIT, "a client can have at most %d windows", KILN_MAX_WINDOWS);
    kiln_window_target *shown = malloc(sizeof *shown);
    if (!shown)
        return kiln_fail_memory(err);
    *shown = (kiln_window_target){ server, session, .handle = change->handle };
    const kiln_window_plan plan = { desc->width, desc->height, desc->label ? desc->label : session->name,
                                    handle_event, shown };
    const kiln_status status = kiln_window_open(&server->desktop, &plan, &shown->window, err);
    if (status) {
        free(shown);
        return status;
    }
    session->windows++;
    *out = shown;
    return KILN_OK;
}

void kiln_window_target_attach(kiln_window_target *shown, target_resource *target)
{
    shown->target = target;
    kiln_window_announce(shown->window);
}

void kiln_window_target_close(kiln_window_target *shown)
{
    if (!shown)
        return;
    kiln_window_close(shown->window);
    kiln_console_input_finish(&shown->input);
    shown->session->windows--;
    free(shown);
}

kiln_status kiln_window_target_resize(kiln_window_target *shown, const kiln_change *change, kiln_error *err)
{
    KILN_TRY(kiln_target_check(change, err));
    kiln_target_publish(change, shown->target);
    kiln_window_resize(shown->window, change->body->target.width, change->body->target.height);
    shown->session->settings_unreported = true; /* the size is only asked for */
    return KILN_OK;
}

static kiln_status find(const kiln_session *session, uint64_t handle, kiln_window_target **out,
                        kiln_error *err)
{
    *out = kiln_targets_find(session, handle)->window;
    return *out ? KILN_OK
                : kiln_fail(err, KILN_ERR_INVALID, "the target is not a window; create it with that flag");
}

kiln_status kiln_window_target_set_cursor(const kiln_session *session, const kiln_change *change,
                                          kiln_error *err)
{
    kiln_window_target *shown;
    KILN_TRY(find(session, change->handle, &shown, err));
    kiln_window_set_cursor(shown->window, change->body->cursor.shape);
    return KILN_OK;
}

kiln_status kiln_window_target_change(const kiln_session *session, const kiln_change *change, kiln_error *err)
{
    const kiln_window_desc *desc = &change->body->window;
    kiln_window_target *shown;
    KILN_TRY(find(session, change->handle, &shown, err));
    if (desc->title)
        kiln_window_set_title(shown->window, desc->title);
    shown->flags = desc->flags;
    kiln_console_input_apply_flags(shown);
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
    for (size_t i = 0; !job->error.code && i < job->images.count;) {
        const kiln_image_record image = job->images.items[i];
        const kiln_view *view = &request->submission.views.items[image.view].desc;
        const kiln_session_target *target = kiln_targets_find(request->session, view->target.id);
        const bool is_color = image.output == KILN_OUTPUT_COLOR, returned = view->outputs & image.output;
        if (is_color && target && target->window)
            kiln_console_input_show(target->window, take_pixels(job, i, returned), image.width, image.height);
        else if (!returned) /* its window has since been closed */
            kiln_pixels_release(take_pixels(job, i, false));
        i += returned;
    }
}
