#include "shadow_atlas.h"

const kiln_shared_maps *kiln_shadow_atlas_find(const kiln_shadow_atlas *atlas, const kiln_light *light)
{
    kiln_array_for_each(const kiln_shared_maps, maps, &atlas->shared)
        if (maps->light == light)
            return maps;
    return NULL;
}

/* Sharing may at most double the array that the view would need alone. */
static bool has_room(const kiln_shadow_atlas *atlas, const kiln_lighting *lighting)
{
    uint64_t alone = 0, together = atlas->shared_layers;
    kiln_array_for_each(const view_light, light, &lighting->lights) {
        const size_t maps = kiln_shadow_most_maps(light->source);
        alone += maps;
        together += maps && kiln_shadow_atlas_find(atlas, light->source) ? 0 : maps;
    }
    const uint64_t fitting = KILN_SHADOW_TEXELS / ((uint64_t)atlas->side * atlas->side);
    return together <= KILN_MIN(KILN_MAX(alone, KILN_MIN(2 * alone, fitting)), KILN_MAX_SHADOW_MAPS);
}

bool kiln_shadow_atlas_begin_view(kiln_shadow_atlas *atlas, const kiln_lighting *lighting,
                                  kiln_view_mask mask, kiln_frame_view *view)
{
    if (!atlas->attachment || atlas->side != view->settings.shadow_size ||
        atlas->cpu_path != view->cpu_path || atlas->mask.show != mask.show || atlas->mask.hide != mask.hide ||
        !has_room(atlas, lighting)) {
        atlas->attachment = atlas->layer_count = atlas->shared_layers = 0;
        atlas->shared.count = atlas->free_layers.count = atlas->own_layers.count = 0;
        atlas->side = view->settings.shadow_size;
        atlas->cpu_path = view->cpu_path;
        atlas->mask = mask;
    }
    view->attachments[KILN_ATTACHMENT_SHADOW_MAPS] = atlas->attachment;
    const bool freed =
        kiln_array_append(&atlas->free_layers, atlas->own_layers.items, atlas->own_layers.count);
    atlas->own_layers.count = 0;
    return freed;
}

uint32_t kiln_shadow_atlas_take_layer(kiln_shadow_atlas *atlas)
{
    return atlas->free_layers.count ? atlas->free_layers.items[--atlas->free_layers.count]
                                    : atlas->layer_count++;
}

bool kiln_shadow_atlas_add(kiln_shadow_atlas *atlas, const kiln_shared_maps *maps, size_t count,
                           bool shareable)
{
    if (!shareable)
        return kiln_array_append(&atlas->own_layers, maps->layers, count);
    atlas->shared_layers += count;
    return kiln_array_append(&atlas->shared, maps, 1);
}

void kiln_shadow_atlas_end_view(kiln_shadow_atlas *atlas, kiln_frame *frame, const kiln_frame_view *view)
{
    atlas->attachment = view->attachments[KILN_ATTACHMENT_SHADOW_MAPS];
    if (!atlas->attachment)
        return;
    kiln_frame_attachment *maps = &frame->attachments.items[atlas->attachment - 1];
    maps->texel_bytes = sizeof(float);
    maps->side = atlas->side;
    maps->layers = atlas->layer_count;
}

void kiln_shadow_atlas_finish(kiln_shadow_atlas *atlas)
{
    kiln_array_finish(&atlas->shared);
    kiln_array_finish(&atlas->free_layers);
    kiln_array_finish(&atlas->own_layers);
}
