#include "overlay.h"
#include "fiber.h"
#include "gauges.h"

void kiln_overlay_begin_frame(kiln_canvas *canvas, const kiln_store *store, kiln_frame *frame, kiln_job *job)
{
    canvas->store = store;
    canvas->frame = frame;
    canvas->job = job;
    canvas->error.code = KILN_OK;
    kiln_typesetter_trim(canvas->setter);
}

static void draw_items(kiln_canvas *canvas, const kiln_overlay_items *items, kiln_span range,
                       kiln_target target)
{
    for (size_t i = range.first; i < range.first + range.count; i++) {
        const kiln_overlay_item *item = &items->list.items[i];
        if (item->target.id && item->target.id != target.id)
            continue;
        if (item->type == KILN_RECORD_TEXT)
            kiln_fiber_share(); /* between texts, which is when the typesetter may be used by others */
        if (item->type == KILN_RECORD_TEXT)
            kiln_canvas_text(canvas, &item->text, item->string);
        else if (item->type == KILN_RECORD_QUAD)
            kiln_canvas_quad(canvas, &item->quad);
        else
            kiln_canvas_triangles(canvas, &item->triangles, items->corners.items);
    }
}

static void draw_gauges(kiln_canvas *canvas, const target_resource *target, const kiln_settings *settings)
{
    const float scale = kiln_target_scale(target);
    const float taken_px =
        settings->overlay_lagometer ? kiln_draw_lagometer(canvas, &target->history, scale) : 0;
    if (settings->overlay_stats)
        kiln_draw_stats(canvas, &target->history, scale, taken_px);
}

bool kiln_overlay_record(kiln_canvas *canvas, const kiln_scene *scene, const kiln_submitted_view *view,
                         kiln_span items, const kiln_settings *gauges, kiln_pass *out)
{
    kiln_timings *stats = &canvas->job->timings;
    kiln_canvas_begin(canvas, view->target->width, view->target->height);
    draw_items(canvas, &scene->overlay, items, view->desc.target);
    /* The gauges are left out of the counts that they show. */
    stats->draws += canvas->runs.count;
    stats->triangles += 2 * canvas->quads.count + canvas->corners.count / 3;
    if (gauges)
        draw_gauges(canvas, view->target, gauges);
    kiln_canvas_end(canvas, scene->own->time_s, out);
    return !canvas->error.code;
}

kiln_status kiln_overlay_measure(kiln_canvas *canvas, const kiln_change *request, json_t **out,
                                 kiln_error *err)
{
    const kiln_measure *body = &request->body->measure;
    KILN_TRY(kiln_check_text_bytes(body->string.size, err));
    kiln_overlay_begin_frame(canvas, request->store, NULL, NULL);
    const kiln_extent extent = kiln_canvas_measure(canvas, &body->text, body->string);
    if (canvas->error.code)
        return kiln_fail(err, canvas->error.code, "%s", canvas->error.message);
    *out = json_pack("{s:f, s:f, s:f, s:i}", "width", ceilf(extent.width), "height", extent.height,
                     "baseline", extent.baseline, "lines", extent.lines);
    return KILN_OK;
}
