#include "small_triangles.h"
#include "view/specialise.h"

/* With under one triangle to so many pixels, the passes over all of them cost more than is saved. */
enum { PIXELS_A_TRIANGLE = 200 };
enum { TRIANGLES_A_PIECE = 1500, MOST_PIECES = 8 };

bool kiln_is_fine(const kiln_camera *camera, const affine *placed, box bounds, float most_px)
{
    const affine frame = kiln_camera_frame(camera), to_view = affine_times(&frame, placed);
    const box seen = box_transform(&to_view, bounds);
    const f4 lens = { camera->fx, camera->fy }, middle = { camera->cx, camera->cy };
    const f4 size = (seen.max - seen.min) * lens;
    const f4 reach =
        max4(abs4(seen.min), abs4(seen.max)) * lens / (camera->orthographic ? 1 : seen.min[2]) + abs4(middle);
    const float depth = camera->orthographic ? 1 : box_centre(seen)[2];
    return size[0] * size[1] < most_px * depth * depth && seen.min[2] > camera->near * 1.01F &&
           seen.max[2] < camera->far * 0.99F && all4(reach < KILN_RASTER_REACH - 1000.0F);
}

/* A list has no neighbouring pixels to take differences from, and no way to leave one out. */
static bool can_be_listed(const kiln_item *item)
{
    const kiln_variant *v = &item->material->variant;
    return !(v->features & (KILN_WITH(MASKED) | KILN_WITH(BLENDED) | KILN_WITH(TRANSMISSION))) &&
           !v->maps_on_uv1 && !item->material->shader && !(item->material->flags & KILN_MATERIAL_DECAL) &&
           !item->portal && item->mesh->shape.primitive == KILN_PRIMITIVE_TRIANGLES &&
           (!kiln_variant_needs_tangents(v) || item->mesh->layout >> KILN_TANGENTS & 1);
}

bool kiln_small_triangles_choose(const kiln_camera *camera, kiln_item_array *items)
{
    const uint64_t samples = (uint64_t)camera->width * camera->height * camera->samples;
    uint64_t triangles = 0;
    kiln_array_for_each(kiln_item, item, items) {
        item->fine = item->fine && can_be_listed(item);
        triangles += item->fine ? item->mesh->index_count / 3 : 0;
    }
    const bool worth_it = triangles * PIXELS_A_TRIANGLE * camera->samples > samples &&
                          triangles < INT32_MAX && samples <= KILN_MAX_LISTED_SAMPLES &&
                          KILN_MAX(camera->width, camera->height) <= KILN_MAX_LISTED_SIDE &&
                          camera->samples <= 4;
    for (size_t i = 0; triangles && !worth_it && i < items->count; i++)
        items->items[i].fine = false;
    return worth_it;
}

void kiln_small_triangles_begin(kiln_small_triangles *fine, const kiln_camera *camera)
{
    kiln_array_clear(&fine->draws);
    fine->camera = camera;
    fine->covered = BOX_EMPTY;
}

static inline void make_unit(float *vector)
{
    const f4 v = load4(vector);
    store3(vector, v / sqrtf(dot3(v, v) + 1e-36F));
}

KILN_HOT static void project(kiln_small_triangles *fine, float *vertex, uint32_t layout, size_t count,
                             kiln_point *out, f4 *places)
{
    const kiln_camera *camera = fine->camera;
    const affine to_clip = { camera->to_clip[0], camera->to_clip[1], camera->to_clip[2], camera->to_clip[3] };
    const f4 half = { (float)camera->width / 2, (float)camera->height / 2 };
    const f4 reach = (f4){ 0 } + KILN_RASTER_REACH;
    const uint32_t stride = kiln_vertex_offset(layout, KILN_VERTEX_END),
                   tangent = kiln_vertex_offset(layout, KILN_TANGENTS);
    box covered = fine->covered;
    for (size_t i = 0; i < count; i++, vertex += stride) {
        const f4 clip = affine_point(&to_clip, load4(vertex));
        const float inverse_w = 1 / clip[3];
        const f4 pixel = min4(max4(clip * inverse_w * half + half - 0.5F, -reach), reach);
        /* Adding and taking away this much rounds to a whole number. */
        const f4 big = (f4)(((i4)pixel & INT32_MIN) | 0x4b000000);
        const i4 snapped = __builtin_convertvector(pixel * (float)KILN_SUBPIXELS + big - big, i4);
        out[i] = (kiln_point){ snapped[0], snapped[1], clip[2] * inverse_w };
        places[i] = (f4){ pixel[0], pixel[1], inverse_w,
                          camera->orthographic ? -dot3(load4(vertex), camera->back) : clip[3] };
        covered = box_join(covered, (box){ pixel, pixel });
        if (layout >> KILN_TANGENTS & 1)
            make_unit(vertex + tangent);
        if (layout >> KILN_NORMALS & 1)
            make_unit(vertex + 3);
    }
    fine->covered = covered;
}

/* Each piece is a draw, which one of the back end's threads can list while another lists the next. */
static bool add_pieces(kiln_small_triangles *fine, kiln_frame *frame, kiln_draw draw)
{
    const bool has_spare_room = fine->draws.count < KILN_MAX_LISTED_DRAWS / 8;
    const uint32_t triangles = draw.index_count / 3,
                   pieces = has_spare_room ? KILN_MIN(triangles / TRIANGLES_A_PIECE + 1, MOST_PIECES) : 1;
    const kiln_world_uniforms place = *(kiln_world_uniforms *)kiln_buffer_at(&frame->stream, draw.place);
    for (uint32_t i = 0; i < pieces; i++) {
        kiln_world_uniforms *own = i ? kiln_frame_stream(frame, sizeof place, &draw.place) : NULL;
        if (own)
            *own = place;
        draw.index_count = (triangles + i) / pieces * 3;
        if ((i && !own) || !kiln_array_append(&fine->draws, &draw, 1))
            return false;
        draw.indices += draw.index_count;
    }
    return true;
}

bool kiln_small_triangles_add(kiln_small_triangles *fine, kiln_frame *frame, kiln_draw draw,
                              const kiln_index_array *indices)
{
    kiln_small_triangles_geometry *out = &frame->fine;
    const size_t count = (out->vertices.size - draw.vertices) /
                         (kiln_vertex_offset(draw.layout, KILN_VERTEX_END) * sizeof(float));
    draw.first_point = out->points.count;
    draw.indices = out->indices.count;
    kiln_point *points = kiln_array_grow(&out->points, count);
    f4 *places = kiln_array_grow(&out->places, count);
    if (!points || !places || !kiln_array_append(&out->indices, indices->items, indices->count))
        return false;
    project(fine, (float *)kiln_buffer_at(&out->vertices, draw.vertices), draw.layout, count, points, places);
    return add_pieces(fine, frame, draw);
}

static kiln_rect covered_blocks(const kiln_small_triangles *fine)
{
    const f4 size = { (float)fine->camera->width, (float)fine->camera->height };
    const i4 block = { KILN_BLOCK_WIDTH, KILN_BLOCK_HEIGHT, 1, 1 };
    const i4 least = __builtin_convertvector(min4(max4(fine->covered.min - 1, (f4){ 0 }), size), i4) & -block;
    const i4 most =
        (__builtin_convertvector(min4(max4(fine->covered.max + 2, (f4){ 0 }), size), i4) + block - 1) &
        -block;
    return (kiln_rect){ least[0], least[1], most[0], most[1] };
}

bool kiln_small_triangles_end(const kiln_small_triangles *fine, kiln_frame *frame, kiln_listing *out)
{
    out->rect = covered_blocks(fine);
    if (kiln_rect_is_empty(out->rect))
        return true;
    const uint32_t count = fine->draws.count;
    out->pass = (kiln_pass){ .first = frame->draws.count, .count = count, .solid = count };
    return kiln_array_append(&frame->draws, fine->draws.items, fine->draws.count);
}
