#include "merge.h"
#include "simd.h"

#include <stdlib.h>

const char *kiln_soft_simd(void)
{
    return KILN_HAS_AVX2 ? "avx2" : "plain";
}

kiln_merger *kiln_merger_create(void)
{
    kiln_merger *merger = malloc(sizeof *merger);
    if (merger)
        *merger = (kiln_merger){ KILN_BEST_OF(kiln_triangle_cull), .merged = 1 };
    return merger;
}

void kiln_merger_destroy(kiln_merger *merger)
{
    if (!merger)
        return;
    kiln_array_finish(&merger->screen);
    kiln_array_finish(&merger->kept);
    kiln_array_finish(&merger->order);
    kiln_array_finish(&merger->packs);
    kiln_array_finish(&merger->frames);
    kiln_array_finish(&merger->chosen);
    kiln_array_finish(&merger->numbers);
    kiln_array_finish(&merger->indices);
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
    merger->covered = (f4){ 0 } + FLT_MAX;
}

bool kiln_merger_end(kiln_merger *merger, size_t view_uniforms, kiln_rect *covered, kiln_timings *stats)
{
    const kiln_camera *camera = merger->plan.camera;
    const f4 size = { (float)camera->width, (float)camera->height, (float)camera->width,
                      (float)camera->height };
    const f4 edges = merger->covered / merger->grid_steps * (f4){ 1, 1, -1, -1 } + (f4){ -1, -1, 2, 2 };
    const f4 inside = min4(max4(edges, (f4){ 0 }), size);
    *covered = (kiln_rect){ (int32_t)inside[0], (int32_t)inside[1], (int32_t)inside[2], (int32_t)inside[3] };
    return kiln_small_triangles_end(&merger->small, &merger->plan, view_uniforms, stats);
}

bool kiln_merger_begin_draw(kiln_merger *merger, kiln_draw *draw, const kiln_item *first)
{
    kiln_frame *frame = merger->plan.frame;
    draw->layout = kiln_variant_attributes(&draw->variant) |
                   (draw->variant.mode == KILN_SHADE_DATA ? 1U << KILN_VERTEX_ID : 0);
    merger->draw = draw;
    merger->layout = draw->layout;
    merger->stride = kiln_vertex_offset(draw->layout, KILN_VERTEX_END);
    merger->vertex_count = merger->indices.count = 0;
    if (!kiln_small_triangles_take(&merger->small, first)) {
        merger->out = &frame->stream;
        return kiln_frame_stream(frame, 0, &draw->vertices);
    }
    merger->out = &frame->soft.vertices;
    draw->vertices = merger->out->size;
    draw->variant.features |= KILN_WITH(SMALL_TRIANGLES);
    return true;
}

bool kiln_merger_add_stub(kiln_merger *merger, const kiln_item *first)
{
    merger->draw->index_count = 3;
    return kiln_small_triangles_add_stub(&merger->small, *merger->draw, first) &&
           kiln_array_append(&merger->indices, NULL, 3) &&
           kiln_buffer_append(merger->out, NULL, merger->stride * sizeof(float));
}

bool kiln_merger_end_draw(kiln_merger *merger)
{
    kiln_frame *frame = merger->plan.frame;
    kiln_draw *draw = merger->draw;
    if (!draw->index_count)
        return true;
    if (draw->variant.features & KILN_WITH(SMALL_TRIANGLES)) {
        const bool added = kiln_small_triangles_add(&merger->small, frame, *draw, merger->indices.items);
        draw->index_count = 0;
        return added;
    }
    kiln_range indices;
    const bool copied =
        kiln_frame_stream_copy(frame, merger->indices.items, kiln_array_bytes(&merger->indices), &indices);
    draw->indices = indices.offset;
    return copied;
}

static bool choose_indices(kiln_merger *merger, const kiln_item *item)
{
    const uint32_t *all = item->mesh->indices.items;
    merger->cull_plan.indices = all;
    merger->cull_plan.triangles = item->mesh->index_count / 3;
    if (!item->spans.count)
        return true;
    merger->chosen.count = 0;
    for (size_t i = 0; i < item->spans.count; i++) {
        const kiln_span span = merger->plan.spans[item->spans.first + i];
        if (!kiln_array_append(&merger->chosen, all + span.first, span.count))
            return false;
    }
    merger->cull_plan.triangles = merger->chosen.count / 3;
    const bool filled = kiln_array_append(&merger->chosen, NULL, 3 * KILN_LANES);
    merger->cull_plan.indices = merger->chosen.items;
    return filled;
}

static bool make_room(kiln_merger *merger, const mesh_resource *mesh, bool deformed)
{
    const size_t vertices = (size_t)mesh->shape.vertex_count + KILN_LANES;
    if (merger->merged > UINT32_MAX - vertices) {
        merger->numbers.count = 0;
        merger->merged = 1;
    }
    if (deformed && !(kiln_array_reserve(&merger->packs, mesh->packs.count) &&
                      kiln_array_reserve(&merger->frames, vertices)))
        return false;
    return kiln_array_reserve(&merger->screen, vertices * 2) &&
           kiln_array_reserve(&merger->order, vertices) &&
           kiln_array_reserve(&merger->kept, merger->cull_plan.triangles + KILN_LANES) &&
           (merger->numbers.count >= vertices || kiln_array_resize(&merger->numbers, vertices));
}

/* Numbers the kept triangles' vertices by first use, listing them in `order`. Returns how many there are. */
static uint32_t renumber(kiln_merger *merger, const kiln_item *item, uint32_t triangles, uint32_t *out)
{
    const uint32_t *kept = merger->kept.items, *indices = merger->cull_plan.indices;
    uint32_t *numbers = merger->numbers.items, *order = merger->order.items;
    const uint32_t first = merger->merged, shift = first - merger->vertex_count;
    const uint32_t corners[3] = { 0, item->mirrored ? 2 : 1, item->mirrored ? 1 : 2 };
    uint32_t count = 0;
    for (uint32_t i = 0; i < triangles; i++) {
#pragma GCC unroll 3
        for (size_t c = 0; c < 3; c++) {
            /* With no branch, since which vertices are new is as good as random. */
            const uint32_t vertex = indices[(size_t)kept[i] * 3 + corners[c]], known = numbers[vertex];
            const uint32_t fresh = known < first, number = known ^ ((known ^ (first + count)) & -fresh);
            numbers[vertex] = number;
            order[count] = vertex;
            count += fresh;
            *out++ = number - shift;
        }
    }
    merger->merged += count;
    return count;
}

/* For normals: the inverse transpose, at any handy scale. */
static inline affine normal_matrix(const kiln_item *item)
{
    const affine *m = &item->transform;
    const float scale = 1 / fmaxf(largest3(max4(max4(abs4(m->x), abs4(m->y)), abs4(m->z))), FLT_MIN);
    const f4 x = m->x * scale, y = m->y * scale, z = m->z * scale;
    const float sign = item->mirrored ? -1 : 1;
    return (affine){ cross3(y, z) * sign, cross3(z, x) * sign, cross3(x, y) * sign, { 0 } };
}

static f4 position_in(const kiln_position_pack *packs, size_t vertex)
{
    const kiln_position_pack *pack = &packs[vertex / KILN_LANES];
    return (f4){ pack->x[vertex % KILN_LANES], pack->y[vertex % KILN_LANES], pack->z[vertex % KILN_LANES] };
}

/* Each store writes four floats, and the next attribute covers any that were too many. */
static inline __attribute__((always_inline)) void
write_vertices(const kiln_merger *merger, const kiln_item *item, bool deformed, uint32_t count, float *out)
{
    const kiln_position_pack *packs = merger->packs.items;
    const kiln_vertex_frame *frames = merger->frames.items;
    const mesh_resource *mesh = item->mesh;
    const uint32_t layout = merger->layout, *order = merger->order.items;
    const affine transform = item->transform, normals = normal_matrix(item);
    const f4 tint = item->tint, handedness = { 0, 0, 0, item->mirrored ? -1 : 1 };
    const bool colored = mesh->layout >> KILN_COLORS & 1;
    const uint32_t *at = mesh->offsets;

    for (uint32_t i = 0; i < count; i++) {
        const float *in = &mesh->vertices.items[(size_t)order[i] * mesh->stride];
        store4(out, affine_point(&transform, deformed ? position_in(packs, order[i]) : load4(in)));
        out += 3;
        if (layout >> KILN_NORMALS & 1) {
            store4(out,
                   affine_direction(&normals, deformed ? frames[i].normal : load4(in + at[KILN_NORMALS])));
            out += 3;
        }
        if (layout >> KILN_TANGENTS & 1) {
            const f4 tangent = deformed ? frames[i].tangent : load4(in + at[KILN_TANGENTS]);
            store4(out, affine_direction(&transform, tangent) + handedness * tangent[3]);
            out += 4;
        }
        for (uint32_t set = KILN_UV0; set <= KILN_UV1; set++)
            if (layout >> set & 1) {
                store4(out, load4(in + at[set]));
                out += 2;
            }
        if (layout >> KILN_COLORS & 1) {
            store4(out, colored ? load4(in + at[KILN_COLORS]) * tint : tint);
            out += 4;
        }
        if (layout >> KILN_VERTEX_ID & 1)
            memcpy(out++, &item->id, sizeof item->id);
    }
}

KILN_HOT bool kiln_merger_add(kiln_merger *merger, const kiln_item *item, uint64_t *work)
{
    const bool double_sided = merger->draw->variant.features & KILN_WITH(DOUBLE_SIDED);
    const mesh_resource *mesh = item->mesh;
    const bool deformed = kiln_pose_deforms(item->pose);
    if (!choose_indices(merger, item) || !make_room(merger, mesh, deformed))
        return false;
    *work += (uint64_t)mesh->shape.vertex_count * (1 + item->pose->morph_count) + merger->cull_plan.triangles;
    if (deformed)
        kiln_deform_positions(mesh, item->pose, merger->packs.items);
    merger->cull_plan.packs = deformed ? merger->packs.items : mesh->packs.items;
    merger->cull_plan.transform = item->transform;
    /* With y down, a counter-clockwise face has a negative area. */
    merger->cull_plan.facing = double_sided ? 0 : item->mirrored ? 1 : -1;
    const uint32_t triangles = merger->cull_triangles(&merger->cull_plan, mesh, merger->screen.items,
                                                      merger->kept.items, &merger->covered);
    if (!triangles)
        return true;

    uint32_t *indices = kiln_array_grow(&merger->indices, (size_t)3 * triangles);
    if (!indices)
        return false;
    const uint32_t count = renumber(merger, item, triangles, indices);
    const size_t bytes = sizeof(float) * count * merger->stride;
    float *vertices = kiln_buffer_reserve(merger->out, bytes + sizeof(f4));
    if (!vertices)
        return false;
    if (deformed && merger->layout & (1U << KILN_NORMALS | 1U << KILN_TANGENTS))
        kiln_deform_frames(mesh, item->pose, merger->order.items, count, merger->layout >> KILN_TANGENTS & 1,
                           merger->frames.items);
    if (deformed)
        write_vertices(merger, item, true, count, vertices);
    else
        write_vertices(merger, item, false, count, vertices);
    merger->out->size += bytes;
    merger->vertex_count += count;
    merger->draw->index_count = merger->indices.count;
    return true;
}
