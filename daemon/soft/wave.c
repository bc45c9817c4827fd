#include "wave.h"
#include "vertices.h"

enum { LEAST_SHARED_WORK = 1 << 15 }; /* for less, waking a thread costs more than it saves */

static bool is_double_sided(const kiln_merger *merger, const kiln_queued_item *queued)
{
    const kiln_variant *variant = merger->plan.is_for_data ? &queued->item->material->variant
                                                           : &merger->draws.items[queued->draw].draw.variant;
    return variant->features & KILN_WITH(DOUBLE_SIDED);
}

static void select_items(void *context, uint32_t index)
{
    kiln_merger *merger = context;
    kiln_merge_task *task = &merger->tasks[index];
    task->selector.vertices.count = task->selector.indices.count = 0;
    task->selector.covered = merger->covered;
    task->failed = false;
    for (size_t i = task->first; i < task->end && !task->failed; i++) {
        kiln_queued_item *queued = &merger->queue.items[i];
        __builtin_prefetch(merger->queue.items[KILN_MIN(i + 4, task->end - 1)].item);
        if (!kiln_merger_reuses(merger, queued->item))
            task->failed = !kiln_select(&task->selector, &merger->cull_plan, queued->item, merger->plan.spans,
                                        is_double_sided(merger, queued), &queued->selection);
    }
}

static kiln_buffer *vertices_of(const kiln_merger *merger, const kiln_merged_draw *merged)
{
    return merged->is_soft ? &merger->plan.frame->soft.vertices : &merger->plan.frame->stream;
}

static bool begin_draw(kiln_merger *merger, kiln_merged_draw *merged)
{
    kiln_frame *frame = merger->plan.frame;
    merged->is_placed = true;
    merged->draw.indices = merged->is_soft ? frame->soft.indices.count : merger->indices.count;
    merged->draw.first_point = frame->soft.points.count;
    merged->draw.vertices = frame->soft.vertices.size;
    return merged->is_soft || kiln_frame_stream(frame, 0, &merged->draw.vertices);
}

static bool note_run(kiln_merger *merger, const kiln_merged_draw *merged, const kiln_queued_item *queued)
{
    kiln_soft_geometry *soft = &merger->plan.frame->soft;
    kiln_item *item = queued->item;
    kiln_raster_run run =
        kiln_merger_reuses(merger, item)
            ? soft->runs.items[item->soft_run - 1]
            : (kiln_raster_run){ merged->draw.vertices,
                                 queued->first_index,
                                 merged->stride,
                                 merged->draw.first_point,
                                 queued->selection.triangles,
                                 .has_normals = merged->draw.layout >> KILN_NORMALS & 1,
                                 .two_sided = is_double_sided(merger, queued),
                                 .needs_clipping = merger->plan.is_for_data &&
                                                   kiln_item_needs_clipping(merger->plan.camera, item) };
    run.id = item->id;
    if (!merger->plan.is_for_data)
        item->soft_run = soft->runs.count + 1;
    return kiln_array_append(&soft->runs, &run, 1);
}

/* Makes room for the queued items of one draw, from `*next` on. */
static bool place_draw(kiln_merger *merger, size_t *next)
{
    kiln_soft_geometry *soft = &merger->plan.frame->soft;
    const uint32_t number = merger->queue.items[*next].draw;
    kiln_merged_draw *merged = &merger->draws.items[number];
    if (!merged->is_placed && !begin_draw(merger, merged))
        return false;
    const bool notes_runs = merged->is_soft && (merger->plan.is_for_data || merger->plan.has_data_after);
    size_t vertices = 0, indices = 0;
    for (; *next < merger->queue.count && merger->queue.items[*next].draw == number; ++*next) {
        kiln_queued_item *queued = &merger->queue.items[*next];
        queued->first_vertex = merged->vertex_count + vertices;
        queued->first_index = merged->draw.indices + merged->draw.index_count + indices;
        vertices += queued->selection.vertices;
        indices += 3 * (size_t)queued->selection.triangles;
        if (queued->selection.is_dense)
            queued->item->mesh->dense_uses++;
        if (notes_runs && !note_run(merger, merged, queued))
            return false;
    }
    merged->vertex_count += vertices;
    merged->draw.index_count += indices;
    kiln_buffer *out = vertices_of(merger, merged);
    const size_t bytes = sizeof(float) * vertices * merged->stride;
    if (!kiln_buffer_reserve(out, bytes + sizeof(f4)))
        return false;
    out->size += bytes;
    if (!merged->is_soft)
        return kiln_array_grow(&merger->indices, indices) || !indices;
    return !indices || (kiln_array_grow(&soft->indices, indices) &&
                        kiln_array_grow(&soft->points, vertices) && kiln_array_grow(&soft->places, vertices));
}

KILN_HOT static void write_items(void *context, uint32_t index)
{
    kiln_merger *merger = context;
    kiln_merge_task *task = &merger->tasks[index];
    const kiln_soft_geometry *soft = &merger->plan.frame->soft;
    const uint32_t *selected = task->selector.vertices.items, *indices = task->selector.indices.items;
    box points = BOX_EMPTY;
    for (const kiln_queued_item *queued = &merger->queue.items[task->first];
         queued < &merger->queue.items[task->end]; queued++) {
        const kiln_merged_draw *merged = &merger->draws.items[queued->draw];
        const size_t first = queued->first_vertex, point = merged->draw.first_point + first,
                     corners = 3 * (size_t)queued->selection.triangles;
        if (!corners)
            continue;
        const kiln_vertex_run run = { queued->item,
                                      selected,
                                      queued->selection.vertices,
                                      merged->draw.layout,
                                      (float *)kiln_buffer_at(vertices_of(merger, merged),
                                                              merged->draw.vertices) +
                                          first * merged->stride,
                                      merged->is_soft ? &soft->points.items[point] : NULL,
                                      merged->is_soft ? &soft->places.items[point] : NULL };
        kiln_vertices_write(&run, merger->plan.camera, &points);
        uint32_t *restrict out =
            (merged->is_soft ? soft->indices.items : merger->indices.items) + queued->first_index;
        for (size_t i = 0; i < corners; i++)
            out[i] = indices[i] + first;
        selected += run.count;
        indices += corners;
    }
    task->points = points;
}

/* Gives each task about as much work, and returns how many there are. */
static uint32_t share_out(kiln_merger *merger)
{
    const kiln_thread_pool *helpers = merger->plan.helpers;
    const uint32_t most = helpers && merger->queued_work >= LEAST_SHARED_WORK
                              ? KILN_MIN(3 * (helpers->worker_count + 1), KILN_MERGE_TASKS)
                              : 1;
    uint32_t count = 0;
    uint64_t work = 0;
    for (size_t i = 0; i < merger->queue.count; count++) {
        merger->tasks[count].first = i;
        do
            work += merger->queue.items[i++].work;
        while (i < merger->queue.count && work * most <= merger->queued_work * (count + 1));
        merger->tasks[count].end = i;
    }
    return count;
}

bool kiln_wave_merge(kiln_merger *merger)
{
    kiln_thread_pool *helpers = merger->plan.helpers ? merger->plan.helpers : &merger->alone;
    const uint32_t tasks = share_out(merger);
    kiln_thread_pool_run(helpers, select_items, merger, tasks);
    for (uint32_t i = 0; i < tasks; i++) {
        if (merger->tasks[i].failed)
            return false;
        merger->covered = min4(merger->covered, merger->tasks[i].selector.covered);
    }
    for (size_t next = 0; next < merger->queue.count;)
        if (!place_draw(merger, &next))
            return false;
    kiln_thread_pool_run(helpers, write_items, merger, tasks);
    for (uint32_t i = 0; i < tasks; i++)
        merger->small.covered = box_join(merger->small.covered, merger->tasks[i].points);
    merger->queue.count = merger->queued_work = 0;
    return true;
}
