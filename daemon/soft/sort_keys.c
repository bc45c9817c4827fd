/* sort_keys.c: which items can be merged, and in what order. */
#include "merge.h"

enum { TILE_PIXELS = 64 };

/* Lines and points are few; a vertex shader must see the mesh's own space; a volume needs its scale; and a
 * wire may be seen where its triangle covers no sample. */
bool kiln_merger_accepts(const kiln_item *item)
{
    const shader_resource *shader = item->material->shader;
    return item->entity && item->mesh->shape.primitive == KILN_PRIMITIVE_TRIANGLES &&
           !(item->material->variant.features & (KILN_WITH(VOLUME) | KILN_WITH(WIREFRAME))) &&
           !(shader && shader->stages[KILN_STAGE_VERTEX]);
}

/* It leaves room for a tile_key, which an item with small triangles does not have. */
uint32_t kiln_merger_draw_key(const kiln_merger *merger, const kiln_item *item)
{
    return (item->mesh->layout & ((1U << KILN_BONES0) - 1)) << 16 | item->tinted << 15 |
           kiln_small_triangles_has(&merger->small, item);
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

uint32_t kiln_merger_order_key(const kiln_merger *merger, const kiln_item *item, uint32_t depth_key)
{
    return kiln_small_triangles_has(&merger->small, item)
               ? 0
               : tile_key(merger->plan.camera, item) << 16 | depth_key;
}

bool kiln_data_needs_shader(const kiln_item *item)
{
    const material_resource *material = item->material;
    return !kiln_merger_accepts(item) || material->shader || material->variant.maps >> KILN_NORMAL_MAP & 1 ||
           material->variant.features &
               (KILN_WITH(MASKED) | KILN_WITH(BLENDED) | KILN_WITH(ADDED) | KILN_WITH(FILTERED));
}

/* The driver's images are put over the rasteriser's by their depths in metres, so nothing may bend the depth
 * test. */
bool kiln_can_rasterise_data(const kiln_frame_view *view, const kiln_item *items, size_t count)
{
    if (!view->cpu_path || view->settings.fine_px == 0 ||
        (uint64_t)view->width * view->height > KILN_MAX_RASTER_SAMPLES ||
        KILN_MAX(view->width, view->height) > KILN_MAX_RASTER_SIDE)
        return false;
    for (size_t i = 0; i < count; i++) {
        const kiln_item *item = &items[i];
        const shader_resource *shader = item->material->shader;
        if (item->material->flags & KILN_MATERIAL_DECAL || item->portal || item->first_person ||
            (shader && shader->may_discard))
            return false;
    }
    return true;
}
