#include "simd.h"
#include "wave.h"

#include <stdlib.h>

/* In vertices and triangles. A wave for one thread fits in its cache. An item that is too large to be shared
 * out takes its memory from the frame's allowance, which only this thread has. */
enum { LONE_WAVE = 1 << 13, SHARED_WAVE = 1 << 21, LARGEST_SHARED_ITEM = 1 << 18, WORK_OF_AN_ITEM = 16 };

const char *kiln_soft_simd(void)
{
    return KILN_HAS_AVX2 ? "avx2" : "plain";
}

kiln_merger *kiln_merger_create(void)
{
    return calloc(1, sizeof(kiln_merger));
}

void kiln_merger_destroy(kiln_merger *merger)
{
    if (!merger)
        return;
    for (size_t i = 0; i < KILN_MERGE_TASKS; i++)
        kiln_selector_finish(&merger->tasks[i].selector);
    kiln_array_finish(&merger->draws);
    kiln_array_finish(&merger->indices);
    kiln_array_finish(&merger->queue);
    kiln_array_finish(&merger->small.draws);
    free(merger);
}

void kiln_merger_begin(kiln_merger *merger, const kiln_merge_plan *plan)
{
    const kiln_camera *camera = plan->camera;
    /* The four samples of the standard pattern lie on a grid four times as fine as the pixels. */
    const float steps = camera->samples == 4 ? 4 : 1;
    const float columns = steps * (float)camera->width, rows = steps * (float)camera->height;
    f4 to_grid[4];
    for (size_t i = 0; i < 4; i++) {
        const f4 c = camera->to_clip[i];
        to_grid[i] =
            (f4){ (c[0] + c[3]) * columns / 2 - c[3] / 2, (c[1] + c[3]) * rows / 2 - c[3] / 2, c[2], c[3] };
    }
    /* Drivers snap to 1/256 of a pixel. Rounding grows with the picture, and with the zoom. */
    const float zoom = fmaxf(camera->fx, camera->fy) * (camera->orthographic ? camera->far / 4 : 1);
    const float slack =
        steps * (1.0F / 400 + 4 * FLT_EPSILON * zoom) + 4 * FLT_EPSILON * fmaxf(columns, rows);
    merger->cull_plan =
        (kiln_triangle_cull_plan){ .to_grid = { to_grid[0], to_grid[1], to_grid[2], to_grid[3] },
                                   .slack = slack,
                                   .last_column = columns - 1,
                                   .last_row = rows - 1,
                                   .on_grid = camera->samples <= 4 };
    merger->plan = *plan;
    kiln_small_triangles_begin(&merger->small, plan);
    merger->grid_steps = steps;
    merger->queued_work = 0;
    kiln_array_clear(&merger->draws);
    kiln_array_clear(&merger->indices);
    kiln_array_clear(&merger->queue);
    merger->covered = (f4){ 0 } + FLT_MAX;
}

static uint32_t layout_of(const kiln_variant *variant)
{
    return kiln_variant_attributes(variant) | (variant->mode == KILN_SHADE_DATA ? 1U << KILN_VERTEX_ID : 0);
}

bool kiln_merger_begin_draw(kiln_merger *merger, const kiln_draw *draw, const kiln_item *first)
{
    kiln_merged_draw *merged = kiln_array_push(&merger->draws);
    if (!merged)
        return false;
    merged->draw = *draw;
    merged->slot = merger->plan.frame->draws.count;
    merged->is_soft = merger->plan.is_for_data || kiln_small_triangles_take(&merger->small, first);
    merged->draw.variant.features |= merged->is_soft ? KILN_WITH(SMALL_TRIANGLES) : 0;
    merged->draw.layout =
        merger->plan.is_for_data
            ? 1U << KILN_POSITIONS | (first->mesh->layout & merger->plan.with_normals << KILN_NORMALS)
            : layout_of(&draw->variant);
    merged->stride = kiln_vertex_offset(merged->draw.layout, KILN_VERTEX_END);
    return true;
}

bool kiln_merger_add(kiln_merger *merger, kiln_item *item, uint64_t *work)
{
    const mesh_resource *mesh = item->mesh;
    const bool is_reused = kiln_merger_reuses(merger, item);
    *work =
        WORK_OF_AN_ITEM + (is_reused ? 0
                                     : (uint64_t)mesh->shape.vertex_count * (1 + item->pose->morph_count) +
                                           mesh->index_count / 3);
    /* One with a tree is quick if it is dense again. */
    const uint32_t share = KILN_MIN(*work, SHARED_WAVE) / (mesh->clusters.count ? 2 : 1);
    const bool goes_alone = *work > LARGEST_SHARED_ITEM;
    if (goes_alone && !kiln_wave_merge(merger))
        return false;
    kiln_queued_item *queued = kiln_array_grow(&merger->queue, 1);
    if (!queued)
        return false;
    *queued = (kiln_queued_item){ item, merger->draws.count - 1, .work = share };
    merger->queued_work += share;
    return (!goes_alone && merger->queued_work < (merger->plan.helpers ? SHARED_WAVE : LONE_WAVE)) ||
           kiln_wave_merge(merger);
}

bool kiln_merger_end_draw(kiln_merger *merger)
{
    /* The rest of its vertices must follow the first. */
    const kiln_merged_draw *merged = &merger->draws.items[merger->draws.count - 1];
    return !merged->is_placed || merged->is_soft || kiln_wave_merge(merger);
}

bool kiln_merger_make_stub(kiln_merger *merger, kiln_draw *draw, const kiln_item *first)
{
    static const float zeros[4 * KILN_VERTEX_END];
    kiln_range range;
    draw->layout = layout_of(&draw->variant);
    draw->index_count = 3;
    if (!kiln_frame_stream_copy(merger->plan.frame, zeros, sizeof zeros, &range))
        return false;
    draw->vertices = draw->indices = range.offset;
    return kiln_small_triangles_add_stub(&merger->small, *draw, first);
}

static bool deliver_draws(kiln_merger *merger, kiln_timings *stats)
{
    kiln_frame *frame = merger->plan.frame;
    kiln_range indices;
    if (!kiln_wave_merge(merger) ||
        !kiln_frame_stream_copy(frame, merger->indices.items, kiln_array_bytes(&merger->indices), &indices))
        return false;
    kiln_array_for_each(kiln_merged_draw, merged, &merger->draws) {
        kiln_draw *draw = &merged->draw;
        stats->triangles += draw->index_count / 3;
        if (!merged->is_soft) {
            draw->indices = indices.offset + draw->indices * sizeof(uint32_t);
            frame->draws.items[merged->slot] = *draw;
        } else if (!merger->plan.is_for_data && draw->index_count &&
                   !kiln_small_triangles_add(&merger->small, *draw)) {
            return false;
        }
    }
    return true;
}

bool kiln_merger_end(kiln_merger *merger, kiln_rect *covered, kiln_timings *stats)
{
    if (!deliver_draws(merger, stats))
        return false;
    const kiln_camera *camera = merger->plan.camera;
    const f4 size = { (float)camera->width, (float)camera->height, (float)camera->width,
                      (float)camera->height };
    const f4 edges = merger->covered / merger->grid_steps * (f4){ 1, 1, -1, -1 } + (f4){ -1, -1, 2, 2 };
    const f4 inside = min4(max4(edges, (f4){ 0 }), size);
    *covered = (kiln_rect){ (int32_t)inside[0], (int32_t)inside[1], (int32_t)inside[2], (int32_t)inside[3] };
    return true;
}

bool kiln_merger_add_pass(kiln_merger *merger, size_t view_uniforms, kiln_timings *stats)
{
    return kiln_small_triangles_end(&merger->small, &merger->plan, view_uniforms, stats);
}
