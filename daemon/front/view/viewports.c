#include "viewports.h"
#include "overlay/overlay.h"
#include "passes.h"

/* A target's picture so far. It is premultiplied until it is finished. */
typedef struct kiln_composed_picture {
    const target_resource *target;
    uint32_t attachment;   /* in the frame; 0 until something is in it */
    uint32_t overlay_done; /* how many of the scene's 2D items */
    bool transparent;
} picture;

/* The view that the picture is returned for: the last that asks for it, or else a window's last. NULL for
 * none. */
static const kiln_submitted_view *receiver(const kiln_submission *submission, kiln_target target)
{
    const kiln_submitted_view *found = NULL;
    kiln_array_for_each(const kiln_submitted_view, view, &submission->views)
        if (view->desc.target.id == target.id &&
            (found ? view->desc.outputs : view->outputs) & KILN_OUTPUT_COLOR)
            found = view;
    return found;
}

bool kiln_viewports_are_shown(const kiln_view_context *v)
{
    return v->given->target->flags & KILN_TARGET_SAMPLED ||
           receiver(v->scene->submission, v->given->desc.target);
}

/* NULL if memory runs out. */
static picture *picture_of(const kiln_view_context *v)
{
    kiln_array_for_each(picture, each, &v->recorder->pictures)
        if (each->target == v->given->target)
            return each;
    const picture fresh = { v->given->target,
                            .transparent = v->out.background == KILN_BACKGROUND_TRANSPARENT };
    return kiln_array_append(&v->recorder->pictures, &fresh, 1);
}

/* `gauges` may be NULL. */
static bool add_overlay(kiln_view_context *step, picture *p, uint32_t end, const kiln_settings *gauges)
{
    kiln_pass pass;
    const kiln_span items = { p->overlay_done, end - p->overlay_done };
    p->overlay_done = end;
    if (!kiln_overlay_record(&step->recorder->canvas, step->scene, step->given, items, gauges, &pass))
        return false;
    pass.uses.writes = KILN_A(COLOR);
    return !pass.overlay.runs.bytes || kiln_view_add_pass(step, pass);
}

static bool add_view(kiln_view_context *step, const kiln_view_context *v, picture *p)
{
    const kiln_rect rect = kiln_submitted_rect(v->given);
    const uint32_t own = v->out.attachments[KILN_ATTACHMENT_COLOR];
    /* One that hides all that came before becomes the picture, with no copy. */
    if (!rect.x0 && !rect.y0 && kiln_rect_is_whole(rect, step->out.width, step->out.height) &&
        v->out.background != KILN_BACKGROUND_TRANSPARENT) {
        *p = (picture){ p->target, own, v->given->overlay_before, false };
        step->out.attachments[KILN_ATTACHMENT_COLOR] = own;
        return true;
    }
    step->out.attachments[KILN_ATTACHMENT_COLOR] = p->attachment;
    step->out.attachments[KILN_ATTACHMENT_VIEWPORT] = own;
    step->out.background_bytes[3] = p->transparent ? 0 : 255;
    return (p->attachment || kiln_view_add_pass(step, (kiln_pass){ .kind = KILN_PASS_CLEAR })) &&
           add_overlay(step, p, v->given->overlay_before, NULL) &&
           kiln_view_add_pass(
               step, (kiln_pass){ KILN_PASS_COMPOSITE, .bounds = rect, .premultiplied = v->premultiplied });
}

static bool finish(kiln_view_context *step, picture *p)
{
    const kiln_submission *submission = step->scene->submission;
    const kiln_submitted_view *returned = receiver(submission, step->given->desc.target);
    step->out.number = returned ? returned - submission->views.items : 0;
    return add_overlay(step, p, step->scene->overlay.list.count, &step->out.settings) &&
           (!p->transparent || kiln_view_add_pass(step, (kiln_pass){ .kind = KILN_PASS_UNPREMULTIPLY })) &&
           kiln_add_keep_pass(step) && kiln_add_read_backs(step, returned ? KILN_OUTPUT_COLOR : 0);
}

bool kiln_viewports_add(const kiln_view_context *v)
{
    const target_resource *target = v->given->target;
    kiln_view_context step = *v;
    step.out = (kiln_frame_view){ .target = v->out.target,
                                  .width = target->width,
                                  .height = target->height,
                                  .settings = v->out.settings,
                                  .samples = 1,
                                  .cpu_path = v->out.cpu_path };
    picture *p = picture_of(v);
    if (!p || !kiln_view_begin(&step) || !add_view(&step, v, p))
        return false;
    p->attachment = step.out.attachments[KILN_ATTACHMENT_COLOR];
    if (kiln_submission_is_last_of_target(v->scene->submission, v->given) && !finish(&step, p))
        return false;
    kiln_view_end(&step);
    return true;
}

void kiln_viewports_share_colors(const kiln_submission *submission, kiln_job *job)
{
    for (size_t i = job->images.count; i-- > 0;) {
        kiln_image_record image = job->images.items[i];
        const kiln_submitted_view *given = &submission->views.items[image.view];
        if (image.output != KILN_OUTPUT_COLOR || !given->composed)
            continue;
        kiln_array_for_each(const kiln_submitted_view, view, &submission->views) {
            if (view == given || view->desc.target.id != given->desc.target.id ||
                !(view->desc.outputs & KILN_OUTPUT_COLOR))
                continue;
            if (!kiln_array_reserve(&job->images, 1) || !kiln_array_reserve(&job->pixels, 1)) {
                kiln_error_format(&job->error, KILN_ERR_MEMORY, "out of memory");
                return;
            }
            image.view = view - submission->views.items;
            *kiln_array_push(&job->images) = image;
            *kiln_array_push(&job->pixels) = kiln_pixels_share(job->pixels.items[i]);
        }
    }
}
