#include "sprites.h"

enum { OVER_EVERYTHING = KILN_SPRITE_FLARE | KILN_SPRITE_ON_TOP };

/* Depths within a part in 30,000 keep their order of submission, which spares the sort a pass. */
static inline size_t add_if_seen(kiln_sprite_queue *queue, const kiln_sprite_data *sprite,
                                 const kiln_camera *camera, bool everything, kiln_sprite_data *restrict out,
                                 size_t count)
{
    const box ends = kiln_sprite_ends(sprite);
    const f4 least = ends.min - camera->eye, most = ends.max - camera->eye;
    const float reach = (sprite->size[0] + sprite->size[1]) / 2;
    if (!(sprite->flags & KILN_SPRITE_LINE) &&
        !kiln_camera_sees(camera, (box){ least - reach, most + reach }) && !everything)
        return count;
    const uint32_t key = ~kiln_depth_key(dot3(least + most, camera->back) / -2) & ~0xffU;
    const bool on_top = sprite->flags & OVER_EVERYTHING;
    queue->keys.items[count] = (kiln_sorted){ key | (on_top ? KILN_ON_TOP_KEY : 0), count, sprite->texture };
    queue->flags[on_top] |= sprite->flags;
    out[count] = *sprite;
    store3(out[count].position, load3(sprite->position) - camera->eye);
    store3(out[count].end, load3(sprite->end) - camera->eye);
    return count + 1;
}

/* They go into the stream as they come, and only indices are written in the sorted order. */
bool kiln_sprites_gather(kiln_sprite_queue *queue, const kiln_scene *scene, kiln_view_mask mask,
                         const kiln_camera *camera, kiln_frame *frame)
{
    size_t most = queue->extra.count, count = 0;
    kiln_array_for_each(kiln_layer *const, layer, &scene->layers)
        most += (*layer)->sprites.count;
    kiln_array_clear(&queue->keys);
    kiln_sorted *keys = kiln_array_grow(&queue->keys, 2 * most);
    kiln_sprite_data *out = kiln_frame_stream(frame, most * sizeof *out, &queue->seen.offset);
    if (!keys || !out)
        return false;
    queue->flags[0] = queue->flags[1] = 0;
    kiln_array_for_each(kiln_layer *const, layer, &scene->layers)
        KILN_EACH_SEEN(i, *layer, KILN_SPRITES, mask)
            count = add_if_seen(queue, &(*layer)->sprites.items[i], camera, frame->compile_only, out, count);
    kiln_array_for_each(const kiln_sprite_data, sprite, &queue->extra)
        count = add_if_seen(queue, sprite, camera, false, out, count);
    queue->seen.bytes = count * sizeof *out;
    frame->stream.size = queue->seen.offset + queue->seen.bytes;
    queue->next = kiln_sort(keys, keys + count, count);
    queue->end = queue->next + count;
    return true;
}

/* A draw's textures are the first maps of a material made for it. Gives the slot, counted from 1, or 0 if all
 * are taken. */
static uint32_t slot_for(kiln_frame_material *material, uint32_t texture)
{
    const kiln_binding wanted = { texture & ~(KILN_REPEATS_U | KILN_REPEATS_V),
                                  texture & KILN_REPEATS_U ? KILN_WRAP_REPEAT : KILN_WRAP_CLAMP,
                                  texture & KILN_REPEATS_V ? KILN_WRAP_REPEAT : KILN_WRAP_CLAMP,
                                  .filter = 0 };
    for (uint32_t slot = 0; slot < KILN_SPRITE_TEXTURES; slot++) {
        const kiln_binding *bound = &material->bindings[slot];
        if (material->maps >> slot & 1 &&
            (bound->id != wanted.id || bound->wrap_u != wanted.wrap_u || bound->wrap_v != wanted.wrap_v))
            continue;
        material->maps |= 1U << slot;
        material->bindings[slot] = wanted;
        return slot + 1;
    }
    return 0;
}

/* An index is a sprite's number, its texture's slot and a corner, as sprite.vert takes them apart. */
static bool add_draw(kiln_sprite_queue *queue, uint64_t limit, kiln_frame *frame, kiln_draw *draw)
{
    static const uint32_t corners[] = { 0, 1, 2, 2, 1, 3 };
    const kiln_sorted *first = queue->next, *end = first;
    draw->material = frame->materials.count;
    kiln_frame_material *material = kiln_array_push(&frame->materials);
    while (material && end < queue->end && end->key < limit &&
           (!end->rider || slot_for(material, end->rider)))
        end++;
    uint32_t *out = kiln_frame_stream(frame, (end - first) * sizeof corners, &draw->indices);
    if (!material || !out)
        return false;
    for (const kiln_sorted *each = first; each < end; each++) {
        const uint32_t index = each->item << 5 | (each->rider ? slot_for(material, each->rider) : 0) << 2;
#pragma GCC unroll 6
        for (size_t i = 0; i < KILN_LENGTH(corners); i++)
            *out++ = index | corners[i];
    }
    queue->next = end;
    const uint32_t flags = queue->flags[first->key >= KILN_ON_TOP_KEY];
    draw->poses = queue->seen;
    draw->index_count = KILN_LENGTH(corners) * (end - first);
    draw->variant.maps = material->maps;
    draw->variant.features |= (flags & KILN_SPRITE_BEAM ? KILN_WITH(BEAMS) : 0) |
                              (flags & KILN_SPRITE_FLARE ? KILN_WITH(FLARES) : 0) |
                              (flags & KILN_SPRITE_CROPPED ? KILN_WITH(CROPPED) : 0);
    return true;
}

/* Which program a run needs depends on which of its sprites are in view: any subset of its features, and
 * fewer textures. */
static bool add_stubs(kiln_draw draw, kiln_frame *frame, kiln_draw_list *list)
{
    const uint64_t varying =
        draw.variant.features & (KILN_WITH(BEAMS) | KILN_WITH(FLARES) | KILN_WITH(CROPPED));
    const uint64_t all = draw.variant.features;
    const uint32_t all_maps = draw.variant.maps;
    draw.index_count = 3;
    for (uint64_t dropped = varying, ways = 1U << __builtin_popcountll(varying); ways--;
         dropped = (dropped - 1) & varying)
        for (int textures = 0; textures <= __builtin_popcount(all_maps); textures++, list->count++) {
            draw.variant.features = all & ~dropped;
            draw.variant.maps = (1U << textures) - 1;
            if (!kiln_array_append(&frame->draws, &draw, 1))
                return false;
        }
    return true;
}

bool kiln_sprites_draw(kiln_sprite_queue *queue, uint64_t limit, uint32_t view_features, kiln_frame *frame,
                       kiln_draw_list *list, kiln_timings *stats)
{
    view_features &= KILN_VIEW_WITH(FOG) | KILN_VIEW_WITH(SRGB_BLENDING) | KILN_VIEW_WITH(MULTISAMPLED);
    while (kiln_sprites_next_key(queue) < limit) {
        kiln_draw draw = { .variant = { .view_features = view_features,
                                        .features = KILN_WITH(SPRITES) | KILN_WITH(BLENDED) } };
        if (!add_draw(queue, limit, frame, &draw) || !kiln_array_append(&frame->draws, &draw, 1))
            return false;
        list->count++;
        if (frame->compile_only && !add_stubs(draw, frame, list))
            return false;
        stats->triangles += draw.index_count / 3;
    }
    return true;
}

void kiln_sprite_queue_finish(kiln_sprite_queue *queue)
{
    kiln_array_finish(&queue->extra);
    kiln_array_finish(&queue->keys);
}
