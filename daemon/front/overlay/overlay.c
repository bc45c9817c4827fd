#include "overlay.h"
#include "gauges.h"
#include "resource/image.h"
#include "scene/items.h"

#include <math.h>
#include <string.h>

typedef struct kiln_overlay_item {
    kiln_blob string; /* NULL for a quad */
    union {
        kiln_quad quad;
        kiln_text text;
    };
} item;

typedef struct kiln_awaited_frame {
    const kiln_job *job;
    kiln_target target;
} awaited;

/* How far a body has been read. */
typedef struct {
    const kiln_store *store;
    kiln_blob strings; /* those that no text has taken yet */
    size_t quads, texts, text_bytes;
} reader;

static kiln_status check_text_bytes(size_t bytes, kiln_error *err)
{
    if (bytes > KILN_MAX_TEXT_BYTES)
        return kiln_fail(err, KILN_ERR_LIMIT, "there are %zu bytes of text or more; the limit is %d", bytes,
                         KILN_MAX_TEXT_BYTES);
    return KILN_OK;
}

static kiln_status take_string(reader *from, kiln_blob *out, kiln_error *err)
{
    const char *start = from->strings.data, *end = start ? memchr(start, 0, from->strings.size) : NULL;
    if (!end)
        return kiln_fail(err, KILN_ERR_INVALID,
                         "it has no string: a strings record must come first, with a zero byte after each");
    *out = (kiln_blob){ start, end - start };
    from->strings = (kiln_blob){ end + 1, from->strings.size - out->size - 1 };
    return check_text_bytes(from->text_bytes += out->size + 1, err);
}

static kiln_status check_quad(const reader *from, const kiln_quad *quad, kiln_error *err)
{
    const target_resource *shown =
        kiln_handles_find(&from->store->handles, quad->texture.id, KILN_KIND_TARGET);
    if (shown && !(shown->flags & KILN_TARGET_SAMPLED))
        return kiln_fail(err, KILN_ERR_INVALID, "texture is a target without the flag sampled");
    if (from->quads >= KILN_MAX_QUADS)
        return kiln_fail(err, KILN_ERR_LIMIT, "a frame's limit is %d quads", KILN_MAX_QUADS);
    return KILN_OK;
}

static kiln_status read_items(reader *from, const kiln_record *record, kiln_overlay *overlay, kiln_error *err)
{
    const bool quads = record->type == KILN_RECORD_QUAD;
    size_t *number = quads ? &from->quads : &from->texts;
    for (size_t i = 0; i < record->count; i++, ++*number) {
        item *out = kiln_array_push(&overlay->items);
        if (!out)
            return kiln_fail_memory(err);
        KILN_TRY(
            kiln_read_item(from->store, record, i, *number, quads ? (void *)&out->quad : &out->text, err));
        const kiln_status status =
            quads ? check_quad(from, &out->quad, err) : take_string(from, &out->string, err);
        if (status) {
            kiln_error_prefix(err, "%s %zu: ", quads ? "quad" : "text", *number);
            return status;
        }
    }
    return KILN_OK;
}

kiln_status kiln_overlay_read(kiln_overlay *overlay, const kiln_store *store, kiln_blob body, kiln_error *err)
{
    reader from = { .store = store };
    overlay->canvas.store = store;
    kiln_array_clear(&overlay->items);
    while (body.size) {
        kiln_record record;
        KILN_TRY(kiln_record_next(&body, &record, err));
        if (record.type == KILN_RECORD_STRINGS)
            from.strings = (kiln_blob){ record.items, (size_t)record.count * record.stride };
        else if (record.type == KILN_RECORD_QUAD || record.type == KILN_RECORD_TEXT)
            KILN_TRY(read_items(&from, &record, overlay, err));
    }
    return KILN_OK;
}

static void draw_items(kiln_overlay *overlay, kiln_target target)
{
    kiln_array_for_each(const item, each, &overlay->items) {
        const uint64_t only = each->string.data ? each->text.target.id : each->quad.target.id;
        if (only && only != target.id)
            continue;
        if (each->string.data)
            kiln_canvas_text(&overlay->canvas, &each->text, each->string);
        else
            kiln_canvas_quad(&overlay->canvas, &each->quad);
    }
}

static void draw_gauges(kiln_canvas *canvas, kiln_target handle, const kiln_settings *settings)
{
    const target_resource *target = kiln_handles_find(&canvas->store->handles, handle.id, KILN_KIND_TARGET);
    const float scale = kiln_target_scale(target);
    const float taken_px =
        settings->overlay_lagometer ? kiln_draw_lagometer(canvas, &target->history, scale) : 0;
    if (settings->overlay_stats)
        kiln_draw_stats(canvas, &target->history, scale, taken_px);
}

/* The gauges are left out of the counts that they show. */
static kiln_status draw_views(kiln_overlay *overlay, const kiln_view_array *views)
{
    kiln_canvas *canvas = &overlay->canvas;
    kiln_timings counted = canvas->job->timings;
    canvas->error.code = KILN_OK;
    for (size_t i = 0; i < views->count && !canvas->error.code; i++) {
        const kiln_view *view = &views->items[i];
        kiln_frame_view *out = &canvas->frame->views.items[i];
        if (out->data_only)
            continue;
        kiln_canvas_begin(canvas, out->width, out->height);
        draw_items(overlay, view->target);
        counted.draws += canvas->runs.count;
        counted.triangles += 2 * canvas->quads.count;
        draw_gauges(canvas, view->target, &out->settings);
        kiln_canvas_end(canvas, out);
    }
    if (!canvas->error.code)
        canvas->job->timings = counted;
    return canvas->error.code;
}

static kiln_status report(const kiln_canvas *canvas, kiln_error *err)
{
    return canvas->error.code ? kiln_fail(err, canvas->error.code, "%s", canvas->error.message) : KILN_OK;
}

kiln_status kiln_overlay_record(kiln_overlay *overlay, const kiln_view_array *views, kiln_frame *frame,
                                kiln_job *job, kiln_error *err)
{
    kiln_canvas *canvas = &overlay->canvas;
    canvas->frame = frame;
    canvas->job = job;
    kiln_typesetter_trim(&canvas->setter);
    /* A full atlas starts again with this frame's glyphs alone. Earlier frames are drawn before that happens.
     */
    if (draw_views(overlay, views) == KILN_ERR_LIMIT) {
        kiln_atlas_finish(&canvas->atlas);
        draw_views(overlay, views);
    }
    if (canvas->error.code) {
        kiln_frame_drop_views(frame);
        return report(canvas, err);
    }
    /* If memory runs out, a history misses a frame. */
    kiln_array_for_each(const kiln_view, view, views)
        kiln_array_append(&overlay->awaited, (&(awaited){ job, view->target }), 1);
    return KILN_OK;
}

void kiln_overlay_conclude(kiln_overlay *overlay, const kiln_store *store, const kiln_job *job)
{
    size_t kept = 0;
    kiln_array_for_each(const awaited, each, &overlay->awaited) {
        target_resource *target = kiln_handles_find(&store->handles, each->target.id, KILN_KIND_TARGET);
        if (each->job != job)
            overlay->awaited.items[kept++] = *each;
        else if (target &&
                 target->history.last_done_ms != job->timings.done_ms) /* it may have several views */
            kiln_history_add(&target->history, &job->timings);
    }
    overlay->awaited.count = kept;
}

kiln_status kiln_overlay_measure(kiln_overlay *overlay, const kiln_change *request, json_t **out,
                                 kiln_error *err)
{
    const kiln_measure *body = &request->body->measure;
    kiln_canvas *canvas = &overlay->canvas;
    KILN_TRY(check_text_bytes(body->string.size, err));
    canvas->store = request->store;
    canvas->error.code = KILN_OK;
    kiln_typesetter_trim(&canvas->setter);
    const kiln_extent extent = kiln_canvas_measure(canvas, &body->text, body->string);
    KILN_TRY(report(canvas, err));
    *out = json_pack("{s:f, s:f, s:f, s:i}", "width", ceilf(extent.width), "height", extent.height,
                     "baseline", extent.baseline, "lines", extent.lines);
    return KILN_OK;
}

void kiln_overlay_finish(kiln_overlay *overlay)
{
    kiln_canvas_finish(&overlay->canvas);
    kiln_array_finish(&overlay->items);
    kiln_array_finish(&overlay->awaited);
}
