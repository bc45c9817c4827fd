#include "batch.h"
#include "sort.h"
#include "specialise.h"
#include "world_uniforms.h"

#define SEE_THROUGH (KILN_WITH(BLENDED) | KILN_WITH(TRANSMISSION))

#define SEE_THROUGH_KEY (3ULL << 62) /* at order 0, which is that of sprites */

enum { TILE_PIXELS = 64 };

void kiln_batcher_init(kiln_batcher *batcher)
{
    *batcher = (kiln_batcher){ 0 };
    kiln_merger_init(&batcher->merger);
}

void kiln_batcher_finish(kiln_batcher *batcher)
{
    kiln_merger_finish(&batcher->merger);
    kiln_array_finish(&batcher->keys);
}

void kiln_batcher_begin_frame(kiln_batcher *batcher, kiln_frame *frame, kiln_job *job, double allowed_s)
{
    batcher->frame = frame;
    batcher->job = job;
    batcher->deadline = (kiln_deadline){ .allowed_s = allowed_s };
    batcher->frame_serial++;
}

/* Lines and points are few; a vertex shader must see the mesh's own space; a volume needs its scale. */
static bool is_merged(const kiln_pass_plan *plan, const kiln_item *item)
{
    const shader_resource *shader = item->material->shader;
    return plan->cpu_path && item->mesh->shape.primitive == KILN_PRIMITIVE_TRIANGLES &&
           !(item->material->variant.features & KILN_WITH(VOLUME)) &&
           !(shader && shader->stages[KILN_STAGE_VERTEX]);
}

static bool is_fine(const kiln_pass_plan *plan, const kiln_item *item)
{
    return plan->fine && item->fine;
}

static bool is_see_through(const kiln_pass_plan *plan, const kiln_item *item)
{
    return item->material->variant.features & SEE_THROUGH && !(plan->features & KILN_UNLIT_PASSES) &&
           !item->portal;
}

/* What two items of one material must have in common to share a draw, in 23 bits. A merged one leaves
 * room for its tile. */
static uint32_t geometry_key(const kiln_pass_plan *plan, const kiln_item *item)
{
    if (is_merged(plan, item))
        return (item->mesh->layout & ((1U << KILN_BONES0) - 1)) << 16 | item->tinted << 15 |
               is_fine(plan, item);
    return 1U << 22 | (item->mesh->base.rank & 0x3ffff) << 4 | item->pose->skinned << 3 |
           (item->pose->morph_count != 0) << 2 | item->tinted << 1 | item->mirrored;
}

/* A software driver stores triangles in the order given and draws them a tile at a time, so small things
 * cost a sixth less if those of one tile come together. 0 for a large thing, else its tile in 15 bits. */
static uint32_t tile_key(const kiln_camera *camera, const kiln_item *item)
{
    const affine *m = &item->transform;
    const f4 middle = affine_point(m, box_centre(item->pose->bounds)), half = box_half(item->pose->bounds);
    const float zoom = camera->fy / (camera->orthographic ? 1 : item->depth) / TILE_PIXELS;
    const float radius = largest3(abs4(m->x) * half[0] + abs4(m->y) * half[1] + abs4(m->z) * half[2]) * zoom;
    const float column = dot3(middle, camera->right) * zoom + camera->cx / TILE_PIXELS;
    const float row = camera->cy / TILE_PIXELS - dot3(middle, camera->up) * zoom;
    const bool small = radius > 0 && radius < 0.25F && column > -1 && column < 128 && row > -1 && row < 128;
    return small ? 1U << 14 | (uint32_t)row << 7 | (uint32_t)column : 0;
}

/*  solid:        | 0 | masked | material: 23 | geometry, tile: 23 | depth, near first: 16 |
 *  see-through:  | 1 |                  order: 31                 | depth, far first: 32  |
 *
 * Materials and meshes are numbered by first use in the frame, never by handle or address, so that the
 * picture depends on what was submitted and on nothing else. */
static uint64_t sort_key(const kiln_pass_plan *plan, const kiln_item *item)
{
    const uint32_t rising = kiln_depth_key(item->depth);
    if (is_see_through(plan, item))
        return SEE_THROUGH_KEY + ((uint64_t)(int64_t)item->material->order << 32) + (uint32_t)~rising;
    const uint64_t geometry =
        geometry_key(plan, item) |
        (is_merged(plan, item) && !is_fine(plan, item) ? tile_key(plan->camera, item) : 0);
    const uint64_t masked = (item->material->variant.features & KILN_WITH(MASKED)) != 0;
    return masked << 62 | (uint64_t)((item->layer->first_rank + item->material->base.rank) & 0x7fffff) << 39 |
           geometry << 16 | (is_fine(plan, item) ? 0 : rising >> 16);
}

/* The sprites whose keys are under this come before an item with that key. */
static uint64_t sprites_before(uint64_t key)
{
    return key < SEE_THROUGH_KEY ? 0 : KILN_MIN(key - SEE_THROUGH_KEY, KILN_SPRITE_LATE);
}

static kiln_sorted *sort_items(kiln_batcher *batcher, const kiln_pass_plan *plan)
{
    const size_t count = plan->items->count;
    kiln_array_clear(&batcher->keys);
    kiln_sorted *keys = kiln_array_grow(&batcher->keys, 2 * count);

    for (size_t i = 0; keys && i < count; i++) {
        const kiln_item *item = &plan->items->items[i];
        if (item->material->frame != batcher->frame_serial &&
            !kiln_material_record(item->material, batcher->frame))
            return NULL;
        item->material->frame = batcher->frame_serial;

        keys[i] = (kiln_sorted){ sort_key(plan, item), .item = i };
    }
    return keys ? kiln_sort(keys, keys + count, count) : NULL;
}

static bool occludes(const kiln_pass_plan *plan, const kiln_item *item, const kiln_draw *draw)
{
    const uint64_t open = SEE_THROUGH | KILN_UNLIT_PASSES | KILN_WITH(MASKED) | KILN_WITH(CUSTOM_VERTEX) |
                          KILN_WITH(SHOW_WIRES);
    return item->spans.count && !is_fine(plan, item) && !(draw->variant.features & open) && !draw->decal &&
           !(item->material->shader && item->material->shader->may_discard);
}

static kiln_draw draw_for(const kiln_pass_plan *plan, const kiln_item *item)
{
    const bool merged = is_merged(plan, item);
    kiln_draw draw = { .variant = kiln_variant_for(item, plan->features, !merged),
                       .material = item->material->index,
                       .primitive = item->mesh->shape.primitive,
                       .decal = item->material->flags & KILN_MATERIAL_DECAL &&
                                !(plan->features & KILN_SHADOW_PASSES) };
    draw.occludes = occludes(plan, item, &draw);
    /* A single quad cannot show both of its sides, and may as well share a draw. */
    draw.backs_first = is_see_through(plan, item) && draw.variant.features & KILN_WITH(DOUBLE_SIDED) &&
                       draw.primitive == KILN_PRIMITIVE_TRIANGLES && item->mesh->index_count > 6;
    if (merged) {
        draw.variant.features |=
            is_fine(plan, item) && kiln_small_triangles_has_room(plan->fine) ? KILN_WITH(LISTED) : 0;
        draw.layout = kiln_variant_attributes(&draw.variant) |
                      (plan->features & KILN_WITH(DATA_PASS) ? 1U << KILN_VERTEX_ID : 0);
    } else {
        draw.layout = item->mesh->layout;
        draw.mesh = item->mesh->base.device_id;
        draw.index_count = item->mesh->index_count;
        draw.mirrored = item->mirrored;
    }
    return draw;
}

typedef struct {
    const kiln_item *items;
    const kiln_sorted *order;
    size_t count;
    size_t before, total; /* in the pass */
} item_run;

static bool merge_run(kiln_batcher *batcher, const kiln_pass_plan *plan, item_run run, kiln_buffer *out,
                      kiln_draw *draw)
{
    kiln_merger *merger = &batcher->merger;
    kiln_merger_begin_draw(merger, draw->layout, out);
    for (size_t i = 0; i < run.count; i++) {
        const kiln_item *item = &run.items[run.order[i].item];
        const uint64_t vertices = (uint64_t)item->mesh->shape.vertex_count * (1 + item->pose->morph_count);
        if (!kiln_merger_add(merger, item, plan->pvs, draw->variant.features & KILN_WITH(DOUBLE_SIDED)) ||
            !kiln_deadline_allows(&batcher->deadline, vertices + merger->cull_plan.triangles))
            return false;
    }
    draw->index_count = merger->indices.count;
    return true;
}

static bool fill_merged(kiln_batcher *batcher, const kiln_pass_plan *plan, item_run run, kiln_draw *draw)
{
    const kiln_index_array *merged = &batcher->merger.indices;
    if (!kiln_frame_stream(batcher->frame, 0, &draw->vertices) ||
        !merge_run(batcher, plan, run, &batcher->frame->stream, draw))
        return false;
    void *indices = kiln_frame_stream(batcher->frame, kiln_array_bytes(merged), &draw->indices);
    if (indices && merged->count)
        memcpy(indices, merged->items, kiln_array_bytes(merged));
    return indices != NULL;
}

/* One copy serves every pass of the frame. */
static bool share_poses(kiln_batcher *batcher, kiln_pose_data *data, kiln_range *out)
{
    if (data->frame != batcher->frame_serial &&
        !kiln_frame_stream_copy(batcher->frame, data->units.items, kiln_array_bytes(&data->units),
                                &data->range))
        return false;
    data->frame = batcher->frame_serial;
    *out = data->range;
    return true;
}

static bool fill_spans(kiln_frame *frame, const kiln_pvs *pvs, kiln_span spans, kiln_draw *draw)
{
    draw->spans.bytes = spans.count * sizeof(kiln_span_command);
    kiln_span_command *commands = kiln_frame_stream(frame, draw->spans.bytes, &draw->spans.offset);
    draw->index_count = 0;
    for (size_t i = 0; commands && i < spans.count; i++) {
        const kiln_span span = pvs->spans.items[spans.first + i];
        commands[i] = (kiln_span_command){ span.count, 1, span.first, { 0 } };
        draw->index_count += span.count;
    }
    return commands != NULL;
}

static bool fill_world_uniforms(kiln_frame *frame, const kiln_pvs *pvs, const kiln_item *item,
                                kiln_draw *draw)
{
    kiln_world_uniforms *place = kiln_frame_stream(frame, sizeof *place, &draw->place);
    if (place)
        *place = kiln_world_uniforms_of(pvs, item, draw->variant.features);
    return place != NULL;
}

static bool add_fine(kiln_batcher *batcher, const kiln_pass_plan *plan, item_run run, kiln_draw *draw)
{
    kiln_frame *frame = batcher->frame;
    draw->vertices = frame->fine.vertices.size;
    if (!merge_run(batcher, plan, run, &frame->fine.vertices, draw))
        return false;
    batcher->job->timings.triangles += draw->index_count / 3;
    return !draw->index_count ||
           (fill_world_uniforms(frame, plan->pvs, &run.items[run.order[0].item], draw) &&
            kiln_small_triangles_add(plan->fine, frame, *draw, &batcher->merger.indices));
}

static bool fill_instanced(kiln_batcher *batcher, const kiln_pass_plan *plan, item_run run, kiln_draw *draw)
{
    const kiln_item *first = &run.items[run.order[0].item];
    if (first->spans.count && !fill_spans(batcher->frame, plan->pvs, first->spans, draw))
        return false;
    if (kiln_pose_deforms(first->pose) && !share_poses(batcher, first->pose->data, &draw->poses))
        return false;
    kiln_instance *instance =
        kiln_frame_stream(batcher->frame, run.count * sizeof *instance, &draw->instances);
    for (size_t i = 0; instance && i < run.count; i++) {
        const kiln_item *item = &run.items[run.order[i].item];
        const affine *m = &item->transform;
        for (int row = 0; row < 3; row++)
            store4(instance[i].rows[row], (f4){ m->x[row], m->y[row], m->z[row], m->origin[row] });
        store4(instance[i].tint, item->tint);
        instance[i].id = item->id;
        if (draw->variant.features & KILN_WITH(SHOW_ORDER))
            memcpy(&instance[i].id, &(float){ (float)(run.before + i) / (float)run.total }, sizeof(float));
        memcpy(instance[i].pose,
               (uint32_t[]){ item->pose->bones, item->pose->morphs, item->pose->morph_count },
               sizeof instance->pose);
    }
    draw->instance_count = run.count;
    return instance && kiln_mesh_upload(first->mesh, batcher->frame, batcher->job);
}

/* How many items from the start of the run can share the first one's draw. */
static size_t sharing(const kiln_pass_plan *plan, item_run run, const kiln_draw *draw)
{
    const kiln_item *first = &run.items[run.order[0].item];
    const uint32_t geometry = geometry_key(plan, first);
    size_t count = 1;
    const bool alone =
        draw->backs_first || draw->variant.features & KILN_WITH(PROBED) || (draw->mesh && first->spans.count);
    for (; count < run.count && !alone; count++) {
        const kiln_item *item = &run.items[run.order[count].item];
        if (sprites_before(run.order[count].key) > kiln_sprites_next_key(plan->sprites))
            break;
        if (item->probed != first->probed || item->portal != first->portal || item->fogs != first->fogs ||
            (draw->mesh && item->spans.count))
            break;
        if (item->material != first->material || geometry_key(plan, item) != geometry ||
            (draw->mesh && item->mesh != first->mesh))
            break;
        if (draw->mesh && kiln_pose_deforms(item->pose) && item->pose->data != first->pose->data)
            break;
        if (item->mesh != first->mesh && is_see_through(plan, item) && draw_for(plan, item).backs_first)
            break;
    }
    return count;
}

static bool draw_sprites(kiln_batcher *batcher, const kiln_pass_plan *plan, uint64_t limit, kiln_pass *out)
{
    return kiln_sprites_draw(plan->sprites, limit, plan->features, batcher->frame, out,
                             &batcher->job->timings);
}

bool kiln_batch(kiln_batcher *batcher, const kiln_pass_plan *plan, kiln_pass *out, kiln_rect *covered)
{
    kiln_frame *frame = batcher->frame;
    *out = (kiln_pass){ .first = frame->draws.count };
    kiln_view_uniforms *uniforms = kiln_frame_stream(frame, sizeof *uniforms, &out->uniforms);
    if (!uniforms || !kiln_deadline_allows(&batcher->deadline, KILN_WORK_OF_A_PASS))
        return false;
    *uniforms = *plan->uniforms;
    kiln_camera_describe(plan->camera, uniforms);
    kiln_merger_begin_pass(&batcher->merger, plan->camera);

    item_run rest = { plan->items->items, sort_items(batcher, plan), plan->items->count, 0,
                      plan->items->count };
    bool unmeasured = kiln_sprites_next_key(plan->sprites) < KILN_SPRITE_LATE;
    if (!rest.order)
        return false;
    while (rest.count) {
        const kiln_item *first = &rest.items[rest.order[0].item];
        if (!draw_sprites(batcher, plan, sprites_before(rest.order[0].key), out))
            return false;
        kiln_draw draw = draw_for(plan, first);
        item_run run = rest;
        run.count = sharing(plan, rest, &draw);
        rest.order += run.count;
        rest.before += run.count;
        rest.count -= run.count;
        if (plan->features & KILN_UNLIT_PASSES &&
            first->material->variant.features & (KILN_WITH(ADDED) | KILN_WITH(FILTERED)) && !first->portal)
            continue;
        const bool fine = draw.variant.features & KILN_WITH(LISTED);
        if (!(fine ? add_fine : draw.mesh ? fill_instanced : fill_merged)(batcher, plan, run, &draw))
            return false;
        if (fine || !draw.index_count)
            continue;
        if (draw.variant.features & KILN_IN_WORLD && !fill_world_uniforms(frame, plan->pvs, first, &draw))
            return false;
        if (!kiln_array_append(&frame->draws, &draw, 1))
            return false;
        out->count++;
        out->solid += !is_see_through(plan, first);
        unmeasured |= draw.mesh != 0;
        batcher->job->timings.triangles +=
            draw.primitive ? 0 : draw.index_count / 3 * KILN_MAX(draw.instance_count, 1);
    }
    if (!draw_sprites(batcher, plan, KILN_SPRITE_LATE, out))
        return false;
    batcher->job->timings.draws += out->count;

    const kiln_rect all = { 0, 0, (int32_t)plan->camera->width, (int32_t)plan->camera->height };
    if (covered && out->count)
        *covered =
            kiln_rect_join(*covered, unmeasured ? all : kiln_merger_covered(&batcher->merger, plan->camera));
    return true;
}
