#include "instances.h"
#include "coverage.h"
#include "see_through.h"
#include "world_uniforms.h"

static const kiln_item *item_at(kiln_item_run run, size_t index)
{
    return &run.items[run.order[index].item];
}

/* A custom shader would see other numbers for its vertices. */
bool kiln_meshes_share_draw(kiln_batcher *batcher, const kiln_item *first, const kiln_item *item,
                            const kiln_draw *draw)
{
    return !(draw->variant.features & (KILN_SEE_THROUGH | KILN_WITH(CUSTOM_VERTEX))) &&
           item->mesh->layout == first->mesh->layout &&
           kiln_mesh_upload(first->mesh, batcher->frame, batcher->job) && first->mesh->share.page &&
           kiln_mesh_upload(item->mesh, batcher->frame, batcher->job) &&
           item->mesh->share.page == first->mesh->share.page;
}

/* One copy serves every pass of the frame. */
static bool share_poses(kiln_batcher *batcher, kiln_pose_data *data, kiln_range *out)
{
    if (data->frame != batcher->frame->serial &&
        !kiln_frame_stream_copy(batcher->frame, data->units.items, kiln_array_bytes(&data->units),
                                &data->range))
        return false;
    data->frame = batcher->frame->serial;
    *out = data->range;
    return true;
}

static uint32_t first_index(const mesh_resource *mesh)
{
    return mesh->share.offsets[KILN_INDEX_BUFFER] / sizeof(uint32_t);
}

static bool fill_spans(kiln_frame *frame, const kiln_pvs *pvs, const kiln_item *item, kiln_draw *draw)
{
    draw->spans.bytes = item->spans.count * sizeof(kiln_span_command);
    kiln_span_command *commands = kiln_frame_stream(frame, draw->spans.bytes, &draw->spans.offset);
    draw->index_count = 0;
    for (size_t i = 0; commands && i < item->spans.count; i++) {
        const kiln_span span = pvs->spans.items[item->spans.first + i];
        commands[i] =
            (kiln_span_command){ span.count, 1, .first_index = first_index(item->mesh) + span.first };
        draw->index_count += span.count;
    }
    return commands != NULL;
}

/* A command for each run of one mesh. */
static bool fill_meshes(kiln_frame *frame, kiln_item_run run, kiln_draw *draw)
{
    kiln_span_command *commands = kiln_frame_stream(frame, run.count * sizeof *commands, &draw->spans.offset);
    if (!commands)
        return false;
    size_t count = 0;
    draw->index_count = draw->vertices = draw->indices = 0;
    draw->area = 0;
    for (size_t i = 0; i < run.count; i++) {
        const mesh_resource *mesh = item_at(run, i)->mesh;
        if (!i || mesh != item_at(run, i - 1)->mesh)
            commands[count++] =
                (kiln_span_command){ mesh->index_count, 0, first_index(mesh),
                                     mesh->share.offsets[KILN_VERTEX_BUFFER] / (mesh->stride * sizeof(float)),
                                     i };
        commands[count - 1].instance_count++;
        draw->index_count += mesh->index_count;
        draw->area += mesh->area / (float)run.count;
    }
    draw->spans.bytes = count * sizeof *commands;
    return true;
}

static bool fill_probes(kiln_frame *frame, const kiln_pvs *pvs, kiln_item_run run, kiln_draw *draw)
{
    draw->probes.bytes = run.count * sizeof(kiln_probe_light);
    kiln_probe_light *lights = kiln_frame_stream(frame, draw->probes.bytes, &draw->probes.offset);
    for (size_t i = 0; lights && i < run.count; i++)
        kiln_probe_light_of(pvs, item_at(run, i), &lights[i]);
    return lights != NULL;
}

KILN_HOT static void write_instances(kiln_item_run run, kiln_instance *out)
{
    for (size_t i = 0; i < run.count; i++, out++) {
        const kiln_item *item = item_at(run, i);
        const affine *m = &item->transform;
        const f4 low[] = { __builtin_shufflevector(m->x, m->y, 0, 4, 1, 5),
                           __builtin_shufflevector(m->z, m->origin, 0, 4, 1, 5) };
        const f4 high[] = { __builtin_shufflevector(m->x, m->y, 2, 6, 3, 7),
                            __builtin_shufflevector(m->z, m->origin, 2, 6, 3, 7) };
        store4(out->rows[0], __builtin_shufflevector(low[0], low[1], 0, 1, 4, 5));
        store4(out->rows[1], __builtin_shufflevector(low[0], low[1], 2, 3, 6, 7));
        store4(out->rows[2], __builtin_shufflevector(high[0], high[1], 0, 1, 4, 5));
        store4(out->tint, item->tint);
        out->id = item->id;
        out->pose[0] = item->pose->bones;
        out->pose[1] = item->pose->morphs;
        out->pose[2] = item->pose->morph_count;
        kiln_fiber_share_at(i);
    }
}

static bool fill_instances(kiln_frame *frame, kiln_item_run run, kiln_draw *draw)
{
    kiln_instance *instances = kiln_frame_stream(frame, run.count * sizeof *instances, &draw->instances);
    if (!instances)
        return false;
    draw->instance_count = run.count;
    write_instances(run, instances);
    for (size_t i = 0; draw->variant.mode == KILN_SHOW_ORDER && i < run.count; i++)
        memcpy(&instances[i].id, &(float){ (float)(run.before + i) / (float)run.total }, sizeof(float));
    for (size_t i = 0; draw->probes.bytes && i < run.count; i++)
        instances[i].id = i;
    return true;
}

static float sample_pixels(const kiln_batch_plan *plan, const kiln_item *item, kiln_span indices,
                           bool software)
{
    const kiln_camera *camera = plan->camera;
    const affine to_clip = affine_times(
        &(affine){ camera->to_clip[0], camera->to_clip[1], camera->to_clip[2], camera->to_clip[3] },
        &item->transform);
    const uint32_t triangles = indices.count / 3, samples = kiln_coverage_samples(triangles, software);
    float sum = 0;
    for (uint32_t i = 0; i < samples; i++) {
        f4 clip[3];
        for (size_t corner = 0; corner < 3; corner++)
            clip[corner] = affine_point(
                &to_clip,
                kiln_mesh_corner(item->mesh, indices.first +
                                                 3 * (size_t)kiln_coverage_sample(i, samples, triangles) +
                                                 corner));
        sum += kiln_triangle_pixels(clip, (f4){ (float)camera->width, (float)camera->height });
    }
    return samples ? sum * (float)triangles / (float)samples : 0;
}

/* From inside a mesh, or right beside it, a few of its triangles may each fill the picture. */
static float count_near_pixels(const kiln_batch_plan *plan, kiln_item_run run, const kiln_draw *draw)
{
    enum { FEW_INDICES = 3 * 32 };
    const mesh_resource *first = item_at(run, 0)->mesh;
    float pixels = 0;
    if (draw->primitive != KILN_PRIMITIVE_TRIANGLES || draw->index_count <= FEW_INDICES ||
        plan->camera->orthographic)
        return 0;
    for (size_t i = 0; i < run.count; i++) {
        const kiln_item *item = item_at(run, i);
        const affine *m = &item->transform;
        const f4 half = box_half(item->pose->bounds);
        if (item->depth > 2 * largest3(abs4(m->x) * half[0] + abs4(m->y) * half[1] + abs4(m->z) * half[2]))
            continue;
        const kiln_span indices = item->spans.count
                                      ? plan->pvs->spans.items[item->spans.first + item->spans.count / 2]
                                      : (kiln_span){ 0, item->mesh->index_count };
        pixels += sample_pixels(plan, item, indices, first->base.store->registry->device.software) *
                  (float)KILN_MAX(item->spans.count, 1);
    }
    return pixels;
}

static bool fill_geometry(kiln_batcher *batcher, const kiln_batch_plan *plan, kiln_item_run run,
                          kiln_draw *draw)
{
    const kiln_item *first = item_at(run, 0);
    const mesh_resource *mesh = first->mesh;
    draw->mesh = kiln_mesh_device_id(mesh);
    draw->vertices = mesh->share.offsets[KILN_VERTEX_BUFFER];
    draw->indices = mesh->share.offsets[KILN_INDEX_BUFFER];
    store3(draw->middle, box_centre(mesh->bounds));
    draw->radius = length3(box_half(mesh->bounds));
    draw->area = mesh->area;
    if (batcher->frame->compile_only)
        draw->index_count = KILN_MIN(draw->index_count, 3);
    else if (run.has_several_meshes)
        return fill_meshes(batcher->frame, run, draw);
    else if (first->spans.count && !fill_spans(batcher->frame, plan->pvs, first, draw))
        return false;
    return !draw->sorted || kiln_item_sort_triangles(first, plan->camera, &batcher->triangle_keys,
                                                     batcher->frame, &draw->indices);
}

bool kiln_instances_fill(kiln_batcher *batcher, const kiln_batch_plan *plan, kiln_item_run run,
                         kiln_draw *draw)
{
    const kiln_item *first = item_at(run, 0);
    run.count = batcher->frame->compile_only ? 1 : run.count;
    if (!kiln_mesh_upload(first->mesh, batcher->frame, batcher->job) ||
        !fill_geometry(batcher, plan, run, draw) ||
        (kiln_pose_deforms(first->pose) && !share_poses(batcher, first->pose->data, &draw->poses)) ||
        (draw->variant.features & KILN_WITH(PROBE_LIST) &&
         !fill_probes(batcher->frame, plan->pvs, run, draw)))
        return false;
    draw->near_pixels = count_near_pixels(plan, run, draw);
    batcher->stats->triangles +=
        draw->primitive ? 0 : draw->index_count / 3 * (draw->spans.bytes ? 1 : run.count);
    return fill_instances(batcher->frame, run, draw);
}
