#include "small_triangles.h"

/* With under one triangle to so many pixels, the passes over all of them cost more than is saved. */
enum { PIXELS_A_TRIANGLE = 200 };
enum { TRIANGLES_A_PIECE = 1500, MOST_PIECES = 8 };

/* Whether something has so many triangles for its size, and lies where it needs no clipping. */
static bool is_small(const kiln_camera *camera, const affine *placed, box bounds, float most_px)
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

bool kiln_item_needs_clipping(const kiln_camera *camera, const kiln_item *item)
{
    return item->mesh->shape.flags & KILN_MESH_NO_CULL ||
           !is_small(camera, &item->transform, item->pose->bounds, INFINITY);
}

/* The visibility buffer has no neighbouring pixels to take differences from, and no way to leave one out. */
static bool can_be_rasterised(const kiln_item *item)
{
    const kiln_variant *v = &item->material->variant;
    return !(v->features & (KILN_WITH(MASKED) | KILN_SEE_THROUGH | KILN_WITH(WIREFRAME))) &&
           !v->maps_on_uv1 && !item->material->shader && !(item->material->flags & KILN_MATERIAL_DECAL) &&
           !item->portal && !item->first_person && item->mesh->shape.primitive == KILN_PRIMITIVE_TRIANGLES &&
           (!kiln_variant_needs_tangents(v) || item->mesh->layout >> KILN_TANGENTS & 1);
}

/* All of an entity's parts or none, since two rasterisers may not agree on the edges that those share. */
static bool is_small_entity(const kiln_camera *camera, const kiln_item *item, float px_a_triangle)
{
    const layer_entity *entity = item->entity;
    const model_resource *model = entity->model;
    const float most_px = px_a_triangle * (float)model->triangles;
    if (model->unbounded)
        return false;
    if (!entity->posed && !item->pose->moved)
        return is_small(camera, &item->transform, model->bounds, most_px);
    affine placed = entity->posed ? AFFINE_IDENTITY : kiln_layer_place(item->layer, entity);
    placed.origin -= camera->eye;
    return is_small(camera, &placed, entity->posed ? entity->bounds : model->bounds, most_px);
}

/* Returns how many triangles the marked items have. */
KILN_HOT static uint64_t mark_items(const kiln_merge_plan *plan)
{
    uint64_t triangles = 0;
    bool small = false;
    for (size_t i = 0; i < plan->item_count; i++) {
        kiln_item *item = &plan->items[i];
        if (!i || item->entity != item[-1].entity)
            small = item->entity && is_small_entity(plan->camera, item, plan->view->settings.fine_px);
        item->soft_mark = small && can_be_rasterised(item);
        triangles += item->soft_mark ? item->mesh->index_count / 3 : 0;
    }
    return triangles;
}

void kiln_small_triangles_begin(kiln_small_triangles *small, const kiln_merge_plan *plan)
{
    const kiln_camera *camera = small->camera = plan->camera;
    const uint64_t samples = (uint64_t)camera->width * camera->height * camera->samples;
    small->possible = plan->mode == KILN_SHADE_COLOR && !plan->view->is_portal &&
                      plan->view->settings.fine_px > 0 && !plan->view->settings.blend_srgb &&
                      samples <= KILN_MAX_RASTER_SAMPLES &&
                      KILN_MAX(camera->width, camera->height) <= KILN_MAX_RASTER_SIDE && camera->samples <= 4;
    const uint64_t triangles = small->possible && !plan->frame->compile_only ? mark_items(plan) : 0;
    small->any = triangles * PIXELS_A_TRIANGLE * camera->samples > samples && triangles < INT32_MAX;
    small->covered = BOX_EMPTY;
    small->taken = 0;
    kiln_array_clear(&small->draws);
}

/* Each piece is a draw, which one of the back end's threads can write while another writes the next. */
bool kiln_small_triangles_add(kiln_small_triangles *small, kiln_draw draw)
{
    const bool has_spare_room = small->draws.count < KILN_MAX_RASTER_DRAWS / 8;
    const uint32_t triangles = draw.index_count / 3,
                   pieces = has_spare_room ? KILN_MIN(triangles / TRIANGLES_A_PIECE + 1, MOST_PIECES) : 1;
    for (uint32_t i = 0; i < pieces; i++) {
        draw.index_count = (triangles + i) / pieces * 3;
        if (!kiln_array_append(&small->draws, &draw, 1))
            return false;
        draw.indices += draw.index_count;
    }
    return true;
}

bool kiln_small_triangles_add_stub(kiln_small_triangles *small, kiln_draw draw, const kiln_item *item)
{
    if (!small->possible || !can_be_rasterised(item) || small->draws.count == KILN_MAX_RASTER_DRAWS)
        return true;
    draw.variant.features |= KILN_WITH(SMALL_TRIANGLES);
    draw.index_count = draw.vertices = 0;
    small->covered = (box){ 0 };
    return kiln_array_append(&small->draws, &draw, 1);
}

static kiln_rect covered_blocks(const kiln_small_triangles *small)
{
    const f4 size = { (float)small->camera->width, (float)small->camera->height };
    const i4 block = { KILN_BLOCK_WIDTH, KILN_BLOCK_HEIGHT, 1, 1 };
    const i4 least =
        __builtin_convertvector(min4(max4(small->covered.min - 1, (f4){ 0 }), size), i4) & -block;
    const i4 most =
        (__builtin_convertvector(min4(max4(small->covered.max + 2, (f4){ 0 }), size), i4) + block - 1) &
        -block;
    return (kiln_rect){ least[0], least[1], most[0], most[1] };
}

bool kiln_small_triangles_end(const kiln_small_triangles *small, const kiln_merge_plan *plan,
                              size_t view_uniforms, kiln_timings *stats)
{
    kiln_frame *frame = plan->frame;
    kiln_frame_view *view = plan->view;
    const uint32_t count = small->draws.count;
    const kiln_pass pass = { KILN_PASS_SMALL_TRIANGLES,
                             .draws = { view_uniforms, frame->draws.count, count, count },
                             .bounds = covered_blocks(small) };
    if (!count || kiln_rect_is_empty(pass.bounds))
        return true;
    stats->draws += count;
    view->covered = kiln_rect_join(view->covered,
                                   kiln_rect_clip(pass.bounds, kiln_rect_of_size(view->width, view->height)));
    return kiln_array_append(&frame->draws, small->draws.items, count) &&
           kiln_frame_add_pass(frame, view, pass);
}
