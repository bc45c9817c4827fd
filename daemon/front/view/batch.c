#include "batch.h"
#include "instances.h"
#include "resource/clusters.h"
#include "see_through.h"
#include "sort.h"
#include "specialise.h"
#include "transients.h"
#include "world_uniforms.h"

#define MESH_RANK_BITS 0x3ffff0U     /* of a geometry key */
#define SEE_THROUGH_KEY (3ULL << 62) /* at order 0, which is that of sprites */

/* About a third of a second. The rest is left to the driver, for which nobody else waits. */
enum { MOST_MERGED_ON_A_STAGE = 48 << 20 };

bool kiln_batcher_init(kiln_batcher *batcher)
{
    *batcher = (kiln_batcher){ .merger = kiln_merger_create() };
    return batcher->merger != NULL;
}

void kiln_batcher_finish(kiln_batcher *batcher)
{
    kiln_merger_destroy(batcher->merger);
    kiln_array_finish(&batcher->keys);
    kiln_array_finish(&batcher->triangle_keys);
}

void kiln_batcher_begin_frame(kiln_batcher *batcher, kiln_frame *frame, kiln_job *job, double allowed_s,
                              bool holds_others)
{
    batcher->frame = frame;
    batcher->job = job;
    batcher->stats = &job->timings;
    batcher->deadline = (kiln_deadline){ allowed_s, .unwanted = job->unwanted };
    batcher->triangles_left = holds_others ? MOST_MERGED_ON_A_STAGE : UINT64_MAX;
}

static bool needs_sorting(const kiln_batch_plan *plan, const kiln_item *item)
{
    return item->material->variant.features & KILN_WITH(BLENDED) && plan->mode == KILN_SHADE_COLOR &&
           kiln_item_overlaps_itself(item);
}

static bool is_merged(const kiln_batch_plan *plan, const kiln_item *item)
{
    return plan->merges && kiln_merger_accepts(item) && !needs_sorting(plan, item);
}

static bool is_sprite(const kiln_item *item)
{
    return !item->entity && !item->layer->transients.items[item->part].corners.count;
}

static bool is_see_through(const kiln_batch_plan *plan, const kiln_item *item)
{
    return item->material->variant.features & KILN_SEE_THROUGH && !kiln_mode_has_no_color(plan->mode) &&
           !item->portal;
}

/* What two items of one material must have in common to share a draw, in 23 bits. */
static inline uint32_t geometry_key(const kiln_batcher *batcher, const kiln_batch_plan *plan,
                                    const kiln_item *item)
{
    if (is_merged(plan, item))
        return kiln_merger_draw_key(batcher->merger, item);
    return 1U << 22 | (item->mesh->base.rank << 4 & MESH_RANK_BITS) | item->pose->skinned << 3 |
           (item->pose->morph_count != 0) << 2 | item->tinted << 1 | item->mirrored;
}

/*  opaque:        | 0 | masked | material: 23 | geometry, tile: 23 | depth, near first: 16 |
 *  see-through:  | 1 |                  order: 31                 | depth, far first: 32  |
 *
 * Materials and meshes are numbered by first use in the frame, never by handle or address, so that the
 * picture depends on what was submitted and on nothing else. */
static uint64_t sort_key(const kiln_batcher *batcher, const kiln_batch_plan *plan, const kiln_item *item)
{
    const uint32_t rising = kiln_depth_key(item->depth);
    if (is_see_through(plan, item))
        return SEE_THROUGH_KEY + ((uint64_t)(int64_t)item->material->order << 32) + (uint32_t)~rising;
    const uint64_t geometry = geometry_key(batcher, plan, item);
    const uint64_t order =
        is_merged(plan, item) ? kiln_merger_order_key(batcher->merger, item, rising >> 16) : rising >> 16;
    const uint64_t masked = (item->material->variant.features & KILN_WITH(MASKED)) != 0;
    return masked << 62 | (uint64_t)((item->layer->first_rank + item->material->base.rank) & 0x7fffff) << 39 |
           geometry << 16 | order;
}

/* The sprites whose keys are under this come before an item with that key. */
static uint64_t sprites_before(uint64_t key)
{
    return key < SEE_THROUGH_KEY ? 0 : KILN_MIN(key - SEE_THROUGH_KEY, KILN_ON_TOP_KEY);
}

static kiln_sorted *sort_items(kiln_batcher *batcher, const kiln_batch_plan *plan)
{
    const size_t count = plan->items->count;
    kiln_array_clear(&batcher->keys);
    kiln_sorted *keys = kiln_array_grow(&batcher->keys, 2 * count);

    if (!keys)
        return NULL;
    if (plan->has_glass)
        kiln_glass_nest(plan->items);
    for (size_t i = 0; i < count; i++) {
        kiln_fiber_share_at(i);
        keys[i] = (kiln_sorted){ sort_key(batcher, plan, &plan->items->items[i]), .item = i };
    }
    kiln_sorted *order = kiln_sort(keys, keys + count, count);
    if (plan->has_glass)
        kiln_glass_mark_copies(plan->items->items, order, count, plan->camera);
    return order;
}

static bool occludes(const kiln_item *item, const kiln_draw *draw)
{
    const uint64_t open =
        KILN_SEE_THROUGH | KILN_WITH(MASKED) | KILN_WITH(CUSTOM_VERTEX) | KILN_WITH(WIREFRAME);
    return item->spans.count && !(draw->variant.features & open) && !draw->decal &&
           !(item->material->shader && item->material->shader->may_discard);
}

static kiln_draw draw_for(const kiln_batch_plan *plan, const kiln_item *item)
{
    const bool merged = is_merged(plan, item);
    kiln_draw draw = { .variant = kiln_variant_for(item, plan->mode, plan->view_features, !merged),
                       .first_person = item->first_person && !kiln_mode_is_shadow(plan->mode),
                       .primitive = item->mesh->shape.primitive,
                       .sorted = needs_sorting(plan, item),
                       .copies_behind = item->copies_behind,
                       .decal =
                           item->material->flags & KILN_MATERIAL_DECAL && !kiln_mode_is_shadow(plan->mode) };
    draw.occludes = occludes(item, &draw);
    /* A single quad cannot show both of its sides, and may as well share a draw. */
    draw.backs_first = is_see_through(plan, item) && !draw.sorted &&
                       draw.variant.features & KILN_WITH(DOUBLE_SIDED) &&
                       draw.primitive == KILN_PRIMITIVE_TRIANGLES && item->mesh->index_count > 6;
    if (!merged) {
        draw.layout = item->mesh->layout;
        draw.mesh = item->mesh->base.device_id;
        draw.index_count = item->mesh->index_count;
        draw.mirrored = item->mirrored;
    }
    return draw;
}

static inline void fetch_ahead(kiln_item_run run, size_t index)
{
    const kiln_item *item = &run.items[run.order[KILN_MIN(index + 16, run.count - 1)].item];
    __builtin_prefetch(item);
    __builtin_prefetch(&item->mesh);
    __builtin_prefetch(&item->portal);
}

static bool fill_merged(kiln_batcher *batcher, kiln_item_run run, kiln_draw *draw)
{
    const kiln_item *first = &run.items[run.order[0].item];
    if (batcher->frame->compile_only)
        return kiln_merger_make_stub(batcher->merger, draw, first);
    if (!kiln_merger_begin_draw(batcher->merger, draw, first))
        return false;
    for (size_t i = 0; i < run.count; i++) {
        kiln_item *item = &run.items[run.order[i].item];
        uint64_t work;
        if (item->mesh->dense_uses)
            kiln_clusters_update(item->mesh);
        if (!kiln_merger_add(batcher->merger, item, &work) || !kiln_deadline_allows(&batcher->deadline, work))
            return false;
    }
    return kiln_merger_end_draw(batcher->merger);
}

static bool fill_world_uniforms(kiln_frame *frame, const kiln_pvs *pvs, const kiln_item *item,
                                kiln_draw *draw)
{
    kiln_world_uniforms *uniforms = kiln_frame_stream(frame, sizeof *uniforms, &draw->world);
    if (uniforms)
        *uniforms = kiln_world_uniforms_of(pvs, item, &draw->variant);
    return uniforms != NULL;
}

static bool fill_transient(kiln_batcher *batcher, const kiln_batch_plan *plan, kiln_item_run run,
                           kiln_draw *draw)
{
    const kiln_item *first = &run.items[run.order[0].item];
    kiln_frame *frame = batcher->frame;
    if (!kiln_transient_draw_init(draw, &first->transform, first->id, frame) ||
        !kiln_frame_stream(frame, 0, &draw->vertices))
        return false;
    for (size_t i = 0; i < run.count; i++)
        if (!kiln_transient_write(&run.items[run.order[i].item], plan->camera, &frame->stream))
            return false;
    draw->index_count = (frame->stream.size - draw->vertices) / sizeof(kiln_vertex);
    batcher->stats->triangles += draw->index_count / 3;
    return true;
}

static bool has_same_inputs(const kiln_item *a, const kiln_item *b)
{
    const kiln_shader_inputs *first = kiln_item_inputs(a), *second = kiln_item_inputs(b);
    return first == second || (first && second && kiln_same_inputs(first, second));
}

/* A sprite is left out of the data images, and triangles have one id for a whole draw. */
static bool is_same_transient(const kiln_batch_plan *plan, const kiln_item *a, const kiln_item *b)
{
    return !b->entity && (plan->mode != KILN_SHADE_DATA || a->id == b->id) &&
           (!kiln_mode_has_no_color(plan->mode) || is_sprite(a) == is_sprite(b));
}

static inline bool is_alike(const kiln_batch_plan *plan, const kiln_item *first, const kiln_item *item,
                            const kiln_draw *draw)
{
    return item->material == first->material && item->probed == first->probed &&
           item->portal == first->portal && item->fogs == first->fogs &&
           item->first_person == first->first_person && !item->copies_behind &&
           !(draw->mesh && item->spans.count) &&
           (!(first->has_inputs || item->has_inputs) || has_same_inputs(first, item)) &&
           (first->entity ? item->entity != NULL : is_same_transient(plan, first, item)) &&
           !(draw->mesh && kiln_pose_deforms(item->pose) && item->pose->data != first->pose->data);
}

/* Shortens the run to the items that can share the first one's draw. */
static void end_run(kiln_batcher *batcher, const kiln_batch_plan *plan, kiln_item_run *run,
                    const kiln_draw *draw)
{
    enum { MOST_MIXED_INDICES = 1 << 20 }; /* the back end can divide a multi-draw only between its meshes */
    const kiln_item *first = &run->items[run->order[0].item];
    const uint64_t features = draw->variant.features, next_sprite = kiln_sprites_next_key(plan->sprites);
    const uint32_t compared = draw->mesh ? ~MESH_RANK_BITS : UINT32_MAX,
                   geometry = geometry_key(batcher, plan, first) & compared;
    const bool alone = draw->backs_first || draw->sorted || (draw->mesh && first->spans.count) ||
                       (features & KILN_WITH(PROBED) && !(features & KILN_WITH(PROBE_LIST)));
    const mesh_resource *last_mesh = first->mesh;
    size_t count = 1, indices = first->mesh->index_count;
    for (; count < run->count && !alone; count++) {
        const kiln_item *item = &run->items[run->order[count].item];
        fetch_ahead(*run, count);
        if (sprites_before(run->order[count].key) > next_sprite || !is_alike(plan, first, item, draw) ||
            (geometry_key(batcher, plan, item) & compared) != geometry)
            break;
        const bool mixes = draw->mesh && (run->has_several_meshes || item->mesh != last_mesh);
        if ((indices += item->mesh->index_count) > MOST_MIXED_INDICES && mixes)
            break;
        if (item->mesh != last_mesh && draw->mesh && !kiln_meshes_share_draw(batcher, first, item, draw))
            break;
        if (item->mesh != first->mesh && is_see_through(plan, item) && draw_for(plan, item).backs_first)
            break;
        run->has_several_meshes = mixes;
        last_mesh = item->mesh;
    }
    run->count = count;
}

static bool draw_sprites(kiln_batcher *batcher, const kiln_batch_plan *plan, uint64_t limit,
                         kiln_draw_list *out)
{
    return kiln_sprites_draw(plan->sprites, limit, plan->view_features, batcher->frame, out, batcher->stats);
}

/* A sprite is no surface, and nor is what only adds or filters light. Indirect light is for what is behind
 * glass. */
static bool is_left_out(const kiln_batch_plan *plan, const kiln_item *item)
{
    const bool is_light =
        item->material->variant.features & (KILN_WITH(ADDED) | KILN_WITH(FILTERED)) && !item->portal;
    const bool is_glass = item->material->variant.features & KILN_WITH(TRANSMISSION);
    return kiln_mode_has_no_color(plan->mode) &&
           (is_light || is_sprite(item) || (is_glass && plan->mode == KILN_SHADE_GUIDE));
}

static bool add_draw(kiln_batcher *batcher, const kiln_batch_plan *plan, kiln_item_run run, kiln_draw *draw,
                     kiln_draw_list *out)
{
    const kiln_item *first = &run.items[run.order[0].item];
    if (draw->variant.features & KILN_IN_WORLD &&
        !fill_world_uniforms(batcher->frame, plan->pvs, first, draw))
        return false;
    if (!kiln_material_record(first->material, first->layer->time_s, kiln_item_inputs(first), batcher->frame,
                              &draw->material))
        return false;
    if (!(!first->entity ? fill_transient(batcher, plan, run, draw)
          : draw->mesh   ? kiln_instances_fill(batcher, plan, run, draw)
                         : fill_merged(batcher, run, draw)))
        return false;
    out->count++;
    out->opaque += !is_see_through(plan, first);
    return kiln_array_append(&batcher->frame->draws, draw, 1);
}

static bool add_draws(kiln_batcher *batcher, const kiln_batch_plan *plan, kiln_draw_list *out)
{
    kiln_item_run rest = { plan->items->items, sort_items(batcher, plan), plan->items->count,
                           .total = plan->items->count };
    if (!rest.order)
        return false;
    while (rest.count) {
        const kiln_item *first = &rest.items[rest.order[0].item];
        if (!draw_sprites(batcher, plan, sprites_before(rest.order[0].key), out))
            return false;
        kiln_draw draw = draw_for(plan, first);
        kiln_item_run run = rest;
        end_run(batcher, plan, &run, &draw);
        if (!is_left_out(plan, first) && !add_draw(batcher, plan, run, &draw, out))
            return false;
        rest.order += run.count;
        rest.before += run.count;
        rest.count -= run.count;
        if (!kiln_deadline_allows(&batcher->deadline, draw.sorted ? 4 * draw.index_count : 32))
            return false;
    }
    return draw_sprites(batcher, plan, KILN_ON_TOP_KEY, out);
}

/* Only merged triangles have been measured. */
static bool is_all_merged(const kiln_frame *frame, const kiln_draw_list *list)
{
    for (uint32_t i = list->first; i < list->first + list->count; i++)
        if (frame->draws.items[i].variant.features & (KILN_WITH(INSTANCED) | KILN_WITH(SPRITES)) ||
            frame->compile_only)
            return false;
    return true;
}

bool kiln_batcher_may_merge(kiln_batcher *batcher, const kiln_item_array *items)
{
    uint64_t triangles = 0;
    for (size_t i = 0; batcher->triangles_left != UINT64_MAX && i < items->count; i++)
        triangles += items->items[i].mesh->index_count / 3;
    const bool fits = triangles <= batcher->triangles_left;
    batcher->triangles_left -= fits ? triangles : 0;
    return fits;
}

static void drop_empty_draws(kiln_frame *frame, kiln_draw_list *list)
{
    kiln_draw *draws = &frame->draws.items[list->first];
    const kiln_draw_list all = *list;
    list->count = list->opaque = 0;
    for (uint32_t i = 0; i < all.count; i++)
        if (draws[i].index_count || draws[i].copies_behind) {
            draws[list->count++] = draws[i];
            list->opaque += i < all.opaque;
        }
    frame->draws.count = list->first + list->count;
}

static bool begin_list(kiln_batcher *batcher, const kiln_batch_plan *plan, bool is_for_data,
                       kiln_draw_list *out)
{
    kiln_frame *frame = batcher->frame;
    *out = (kiln_draw_list){ .first = frame->draws.count };
    kiln_merger_begin(batcher->merger,
                      &(kiln_merge_plan){ frame, plan->view, plan->mode, plan->camera, plan->items->items,
                                          plan->merges ? plan->items->count : 0, plan->pvs->spans.items,
                                          batcher->helpers, is_for_data, plan->with_normals,
                                          plan->has_data_after });
    return kiln_camera_record(plan->camera, plan->uniforms, frame, &out->uniforms) &&
           kiln_deadline_allows(&batcher->deadline, KILN_WORK_OF_A_PASS);
}

bool kiln_batch(kiln_batcher *batcher, kiln_batch_plan *plan, kiln_draw_list *out)
{
    kiln_frame *frame = batcher->frame;
    kiln_rect merged;
    plan->merges = plan->view->cpu_path && kiln_batcher_may_merge(batcher, plan->items);
    if (!begin_list(batcher, plan, false, out) || !add_draws(batcher, plan, out) ||
        !kiln_merger_end(batcher->merger, &merged, batcher->stats))
        return false;
    if (out->count)
        drop_empty_draws(frame, out);
    batcher->stats->draws += out->count;
    if (plan->covered && out->count)
        *plan->covered = kiln_rect_join(*plan->covered,
                                        is_all_merged(frame, out)
                                            ? merged
                                            : kiln_rect_of_size(plan->camera->width, plan->camera->height));
    return kiln_merger_add_pass(batcher->merger, out->uniforms, batcher->stats);
}

bool kiln_batch_raster(kiln_batcher *batcher, kiln_batch_plan *plan, kiln_pass *out)
{
    kiln_rect unused;
    plan->merges = true;
    plan->with_normals = out->raster.outputs & KILN_OUTPUT_NORMALS;
    out->raster.runs = (kiln_span){ batcher->frame->soft.runs.count, plan->items->count };
    if (!begin_list(batcher, plan, true, &out->draws))
        return false;
    kiln_item_run rest = { plan->items->items, sort_items(batcher, plan), .count = plan->items->count };
    for (kiln_item_run run = rest; rest.order && rest.count; run = rest) {
        const uint32_t layout = rest.items[rest.order[0].item].mesh->layout;
        for (run.count = 1;
             run.count < rest.count && rest.items[rest.order[run.count].item].mesh->layout == layout;)
            run.count++;
        if (!fill_merged(batcher, run, &(kiln_draw){ 0 }))
            return false;
        rest.order += run.count;
        rest.count -= run.count;
    }
    return rest.order && kiln_merger_end(batcher->merger, &unused, batcher->stats);
}
