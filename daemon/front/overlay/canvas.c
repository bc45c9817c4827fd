#include "canvas.h"

#include <math.h>
#include <string.h>

void kiln_canvas_begin(kiln_canvas *canvas, uint32_t width, uint32_t height)
{
    canvas->size[0] = (float)width;
    canvas->size[1] = (float)height;
    canvas->bounds = (kiln_rect){ 0 };
    kiln_array_clear(&canvas->quads);
    kiln_array_clear(&canvas->runs);
    kiln_array_clear(&canvas->corners);
    kiln_array_clear(&canvas->material_runs);
}

void kiln_color_to_bytes(const float color[4], uint8_t out[4])
{
    for (size_t i = 0; i < 4; i++)
        out[i] = (uint8_t)lroundf(color[i] * 255);
}

static int32_t within(float pixel, float size)
{
    return (int32_t)fminf(fmaxf(pixel, 0), size);
}

kiln_rect kiln_canvas_clip(const kiln_canvas *canvas, const float anchor[2], const float clip[4])
{
    const float width = canvas->size[0], height = canvas->size[1];
    if (kiln_is_all_zero(clip))
        return (kiln_rect){ 0, 0, (int32_t)width, (int32_t)height };
    const float x = roundf(anchor[0] * width) + clip[0], y = roundf(anchor[1] * height) + clip[1];
    return (kiln_rect){ within(roundf(x), width), within(roundf(y), height),
                        within(roundf(x + clip[2]), width), within(roundf(y + clip[3]), height) };
}

void kiln_canvas_add(kiln_canvas *canvas, kiln_overlay_quad *added, kiln_rect area, kiln_rect clip,
                     uint32_t texture)
{
    area = kiln_rect_clip(area, clip);
    if (kiln_rect_is_empty(area) || !added->color[3])
        return;
    memcpy(added->area, (uint16_t[]){ area.x0, area.y0, area.x1, area.y1 }, sizeof added->area);
    const size_t runs = canvas->runs.count;
    kiln_overlay_run *run = runs ? &canvas->runs.items[runs - 1] : NULL;
    if ((!run || run->kind != KILN_RUN_QUADS ||
         (texture && run->texture &&
          (texture != run->texture || (run->flags ^ added->flags) & KILN_OVERLAY_REPEAT))) &&
        (run = kiln_array_push(&canvas->runs)))
        run->first = canvas->quads.count;
    kiln_overlay_quad *copy = run ? kiln_array_grow(&canvas->quads, 1) : NULL;
    if (!copy) {
        kiln_error_format(&canvas->error, KILN_ERR_MEMORY, "out of memory");
        return;
    }
    *copy = *added;
    run->count++;
    run->flags |= added->flags;
    run->texture = texture ? texture : run->texture;
    canvas->bounds = kiln_rect_join(canvas->bounds, area);
}

/* Returns its bounds, and whether they are all that there is to its shape. Anchors and pivots are rounded to
 * whole pixels, so that what is centred stays sharp. */
static bool place(const kiln_canvas *canvas, const kiln_quad *quad, kiln_overlay_quad *added,
                  kiln_rect *bounds)
{
    const float turn = fmodf(quad->rotation_deg, 360) * (float)(M_PI / 180), cosine = cosf(turn),
                sine = sinf(turn);
    float *half = added->half_size, to_middle[2];
    for (size_t i = 0; i < 2; i++) {
        half[i] = fmaxf((i ? quad->height : quad->width) + roundf(quad->stretch[i] * canvas->size[i]), 0) / 2;
        const float to_pivot = quad->pivot[i] * 2 * half[i];
        const bool rounds = turn == 0 && 2 * half[i] == roundf(2 * half[i]);
        to_middle[i] = half[i] - (rounds ? roundf(to_pivot) : to_pivot);
        added->origin[i] = roundf(quad->anchor[i] * canvas->size[i]) + (i ? quad->y : quad->x);
    }
    added->axis[0] = cosine;
    added->axis[1] = sine;
    const float x = added->origin[0] += cosine * to_middle[0] - sine * to_middle[1];
    const float y = added->origin[1] += sine * to_middle[0] + cosine * to_middle[1];
    const float blur = turn == 0 ? 0 : 1, across = fabsf(cosine) * half[0] + fabsf(sine) * half[1] + blur,
                down = fabsf(sine) * half[0] + fabsf(cosine) * half[1] + blur;
    const float edges[] = { floorf(x - across), floorf(y - down), ceilf(x + across), ceilf(y + down) };
    *bounds = (kiln_rect){ within(edges[0], canvas->size[0]), within(edges[1], canvas->size[1]),
                           within(edges[2], canvas->size[0]), within(edges[3], canvas->size[1]) };
    return turn == 0 && edges[2] - edges[0] == 2 * across && edges[3] - edges[1] == 2 * down;
}

void kiln_canvas_quad(kiln_canvas *canvas, const kiln_quad *quad)
{
    static const float ones[] = { 1, 1, 1, 1 }, whole[] = { 0, 0, 1, 1 };
    const kiln_resource *image = kiln_handles_find(&canvas->store->handles, quad->texture.id, KILN_KIND_ANY);
    const bool white = image && !(quad->flags & KILN_QUAD_LITERAL) && kiln_is_all_zero(quad->color);
    kiln_overlay_quad added = { .radius = quad->radius_px, .border = quad->border_px };
    kiln_rect bounds;
    const bool plain = place(canvas, quad, &added, &bounds) && added.radius == 0 && added.border == 0;
    added.flags = (plain ? 0 : KILN_OVERLAY_SHAPED) | (image ? KILN_OVERLAY_IMAGE : 0) |
                  (quad->flags & KILN_QUAD_NEAREST ? KILN_OVERLAY_NEAREST : 0) |
                  (image && !all4((load4(quad->uv) >= 0) & (load4(quad->uv) <= 1)) ? KILN_OVERLAY_REPEAT : 0);
    kiln_color_to_bytes(white ? ones : quad->color, added.color);
    memcpy(added.uv, kiln_is_all_zero(quad->uv) ? whole : quad->uv, sizeof added.uv);
    if (added.half_size[0] > 0 && added.half_size[1] > 0)
        kiln_canvas_add(canvas, &added, bounds, kiln_canvas_clip(canvas, quad->anchor, quad->clip),
                        image ? image->device_id : 0);
}

void kiln_canvas_end(kiln_canvas *canvas, double time_s, kiln_pass *out)
{
    kiln_frame *frame = canvas->frame;
    *out = (kiln_pass){ KILN_PASS_OVERLAY, .bounds = canvas->bounds };
    if (!canvas->runs.count || canvas->error.code)
        return;
    if (!kiln_frame_stream_copy(frame, canvas->quads.items, kiln_array_bytes(&canvas->quads),
                                &out->overlay.quads) ||
        !kiln_frame_stream_copy(frame, canvas->corners.items, kiln_array_bytes(&canvas->corners),
                                &out->overlay.vertices) ||
        !kiln_frame_stream_copy(frame, canvas->runs.items, kiln_array_bytes(&canvas->runs),
                                &out->overlay.runs) ||
        !kiln_canvas_record_materials(canvas, time_s, out))
        kiln_error_format(&canvas->error, KILN_ERR_MEMORY, "out of memory");
}

void kiln_canvas_finish(kiln_canvas *canvas)
{

    kiln_atlas_finish(&canvas->atlas);
    kiln_array_finish(&canvas->quads);
    kiln_array_finish(&canvas->runs);
    kiln_array_finish(&canvas->corners);
    kiln_array_finish(&canvas->material_runs);
    kiln_array_finish(&canvas->paragraphs);
}
