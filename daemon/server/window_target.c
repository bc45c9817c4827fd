#include "window_target.h"
#include "views.h"

#include <stdlib.h>

typedef struct kiln_showing {
    uint64_t target;
    uint32_t view;
    bool returned; /* the client asked for its colour too */
} showing;

/* Everything that a window reports passes through here. Whatever the daemon wants for itself, it takes before
 * the event is posted. */
static void hear(void *owner, const kiln_event *heard)
{
    kiln_pane *pane = owner;
    kiln_event event = *heard;
    event.target.id = pane->handle;
    if (event.type == KILN_EVENT_RESIZE) {
        const uint32_t max_side = pane->server->settings.limits.side;
        pane->target->width = event.width = KILN_MIN(event.width, max_side);
        pane->target->height = event.height = KILN_MIN(event.height, max_side);
        pane->target->scale = event.scale;
        pane->session->settings_unreported = true;
    }
    if (!kiln_desk_takes(pane, &event))
        kiln_session_post(pane->session, &event);
}

static void close_pane(kiln_resource *resource)
{
    kiln_pane *pane = ((target_resource *)resource)->pane;
    kiln_window_close(pane->window);
    kiln_desk_finish(&pane->desk);
    pane->session->windows--;
    free(pane);
}

static kiln_status open_pane(kiln_pane *pane, const kiln_change *change, kiln_error *err)
{
    const kiln_target_desc *desc = &change->body->target;
    kiln_session *session = pane->session;
    const kiln_window_plan plan = { desc->width, desc->height, desc->label ? desc->label : session->name,
                                    hear, pane };
    KILN_TRY(kiln_window_open(&pane->server->desktop, &plan, &pane->window, err));
    const kiln_status status = kiln_target_define(change, err);
    if (status) {
        kiln_window_close(pane->window);
        return status;
    }
    pane->target = kiln_handles_find(&session->store.handles, change->handle, KILN_KIND_TARGET);
    pane->target->pane = pane;
    pane->target->base.finish = close_pane;
    session->windows++;
    kiln_window_announce(pane->window);
    return KILN_OK;
}

kiln_status kiln_pane_define(kiln_server *server, kiln_session *session, const kiln_change *change,
                             kiln_error *err)
{
    const kiln_target_desc *desc = &change->body->target;
    const target_resource *live = change->live;
    if (live ? !live->pane : !(desc->flags & KILN_TARGET_WINDOW))
        return kiln_target_define(change, err);
    KILN_TRY(kiln_target_check(change, err));
    if (live) {
        kiln_target_publish(change, change->live);
        kiln_window_resize(live->pane->window, desc->width, desc->height);
        session->settings_unreported = true; /* the size is only asked for */
        return KILN_OK;
    }
    if (desc->flags & KILN_TARGET_SAMPLED)
        return kiln_fail(err, KILN_ERR_INVALID, "flags has both window and sampled; use a target for each");
    if (session->windows == KILN_MAX_WINDOWS)
        return kiln_fail(err, KILN_ERR_LIMIT, "a client can have at most %d windows", KILN_MAX_WINDOWS);

    kiln_pane *pane = malloc(sizeof *pane);
    if (!pane)
        return kiln_fail_memory(err);
    *pane = (kiln_pane){ server, session, .handle = change->handle };
    const kiln_status status = open_pane(pane, change, err);
    if (status)
        free(pane);
    return status;
}

kiln_status kiln_pane_change(const kiln_change *change, kiln_error *err)
{
    const kiln_window_desc *desc = &change->body->window;
    kiln_pane *pane = ((target_resource *)change->live)->pane;
    if (!pane)
        return kiln_fail(err, KILN_ERR_INVALID, "the target is not a window; create it with that flag");
    if (desc->title)
        kiln_window_set_title(pane->window, desc->title);
    pane->flags = desc->flags;
    kiln_desk_apply_flags(pane);
    return KILN_OK;
}

kiln_status kiln_panes_expect(kiln_request *request, kiln_error *err)
{
    kiln_views views = kiln_views_of(request);
    for (uint32_t i = 0; request->session->windows && kiln_views_next(&views); i++) {
        const showing wanted = { views.view.target.id, i, views.view.outputs & KILN_OUTPUT_COLOR };
        if (views.target && views.target->pane && !kiln_array_append(&request->showings, &wanted, 1))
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

void kiln_panes_show(kiln_request *request)
{
    kiln_job *job = &request->job;
    kiln_array_for_each(const showing, wanted, &request->showings)
        for (size_t i = 0; !job->error.code && i < job->images.count; i++) {
            const kiln_image_record image = job->images.items[i];
            if (image.view != wanted->view || image.output != KILN_OUTPUT_COLOR)
                continue;
            const target_resource *target =
                kiln_handles_find(&request->session->store.handles, wanted->target, KILN_KIND_TARGET);
            kiln_pixels *pixels = take_pixels(job, i, wanted->returned);
            if (target)
                kiln_desk_show(target->pane, pixels, image.width, image.height);
            else
                kiln_pixels_release(pixels);
            break;
        }
}
