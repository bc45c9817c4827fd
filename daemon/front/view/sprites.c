#include "sprites.h"
#include "misuse.h"
#include "scene/items.h"

enum { OVER_EVERYTHING = KILN_SPRITE_FLARE | KILN_SPRITE_ON_TOP };

kiln_sprite_data kiln_sprite_of_line(f4 start, f4 end, f4 color, float width_px, bool on_top)
{
    kiln_sprite_data line = { .size = { width_px },
                              .flags =
                                  KILN_SPRITE_BEAM | KILN_SPRITE_LINE | (on_top ? KILN_SPRITE_ON_TOP : 0) };
    store3(line.position, start);
    store3(line.end, end);
    store4(line.color, color);
    return line;
}

static box ends_of(const kiln_sprite_data *sprite)
{
    const f4 start = load3(sprite->position),
             end = sprite->flags & KILN_SPRITE_BEAM ? load3(sprite->end) : start;
    return (box){ min4(start, end), max4(start, end) };
}

static kiln_status read_line(kiln_layer *layer, const kiln_record *record, size_t i, kiln_sprite_data *out,
                             kiln_error *err)
{
    kiln_line line;
    KILN_TRY(kiln_read_item(layer->store, record, i, i, &line, err));
    *out = kiln_sprite_of_line(load3(line.start), load3(line.end),
                               or_default(load4(line.color), (f4){ 1, 1, 1, 1 }),
                               line.width_px > 0 ? line.width_px : 1, line.flags & KILN_LINE_ON_TOP);
    layer->sprite_bounds = box_join(layer->sprite_bounds, ends_of(out));
    return KILN_OK;
}

/* True for nearly every good sprite and for no bad one. Anything times 0 is 0, but for NaN and infinity. */
static bool is_plainly_good(const kiln_sprite *sprite)
{
    const f4 color = load4(sprite->color), size = { sprite->size[0], sprite->size[1] };
    const f4 zeros =
        (load4(sprite) * 0 + color * 0) + (load4(sprite->uv) * 0 + load3(sprite->end) * 0) + size * 0;
    return all4((zeros == 0) & (color >= 0) & (size >= 0)) && color[3] < KILN_BYTE_ALPHA &&
           sprite->flags < 2 * KILN_SPRITE_LITERAL;
}

static kiln_status read_sprites(kiln_layer *layer, const kiln_record *record, kiln_sprite_data *out,
                                kiln_error *err)
{
    kiln_sprite copy, checked;
    box bounds = layer->sprite_bounds;
    uint64_t handle = 0;
    uint32_t texture = 0;
    for (size_t i = 0; i < record->count; i++, out++) {
        /* In place if it can be, since reading across the pieces of a fresh copy stalls the CPU. */
        const char *bytes = record->items + i * record->stride;
        const bool in_place = record->stride >= sizeof copy && (uintptr_t)bytes % _Alignof(kiln_sprite) == 0;
        if (!in_place)
            KILN_RECORD_PEEK(&copy, record, i);
        const kiln_sprite *sprite = in_place ? (const kiln_sprite *)bytes : &copy;
        if (sprite->texture.id != handle) {
            kiln_resource *found =
                kiln_handles_find(&layer->store->handles, sprite->texture.id, KILN_KIND_TEXTURE);
            if (found && !kiln_layer_use(layer, found))
                return kiln_fail_memory(err);
            texture = found ? found->device_id : 0;
            handle = sprite->texture.id;
        }
        if (!is_plainly_good(sprite) || (handle && !texture) || record->stride > sizeof copy)
            KILN_TRY(kiln_read_item(layer->store, record, i, i, &checked, err));
        const f4 color = load4(sprite->color);
        memcpy(out->position, sprite->position, sizeof out->position);
        memcpy(out->end, sprite->end, sizeof out->end);
        store4(out->color,
               sprite->flags & KILN_SPRITE_LITERAL ? color : or_default(color, (f4){ 1, 1, 1, 1 }));
        store4(out->uv, or_default(load4(sprite->uv), (f4){ 0, 0, 1, 1 }));
        out->rotation = sprite->rotation_rad;
        out->flags = sprite->flags | (all4(load4(sprite->uv) == 0) ? 0 : KILN_SPRITE_CROPPED);
        out->size[0] = sprite->size[0];
        out->size[1] = sprite->size[1] > 0 ? sprite->size[1] : sprite->size[0];
        out->texture = texture;
        bounds = box_join(bounds, ends_of(out));
    }
    layer->sprite_bounds = bounds;
    return KILN_OK;
}

static kiln_status make_room(kiln_layer *layer, size_t more, kiln_sprite_data **out, kiln_error *err)
{
    const size_t count = layer->sprites.count + more;
    if (count > KILN_MAX_SPRITES)
        return kiln_fail(err, KILN_ERR_LIMIT, "the frame has %zu sprites and lines or more; the limit is %d",
                         count, KILN_MAX_SPRITES);
    *out = kiln_array_grow(&layer->sprites, more);
    return *out ? KILN_OK : kiln_fail_memory(err);
}

kiln_status kiln_sprites_copy(kiln_layer *layer, const kiln_layer *from, const affine *placed,
                              kiln_error *err)
{
    kiln_sprite_data *out = NULL;
    KILN_TRY(make_room(layer, from->sprites.count, &out, err));
    kiln_array_for_each(const kiln_sprite_data, sprite, &from->sprites) {
        *out = *sprite;
        store3(out->position, affine_point(placed, load3(sprite->position)));
        store3(out->end, affine_point(placed, load3(sprite->end)));
        for (size_t i = 0; i < 2; i++)
            out->size[i] *= length3(placed->x);
        layer->sprite_bounds = box_join(layer->sprite_bounds, ends_of(out++));
    }
    return KILN_OK;
}

kiln_status kiln_sprites_read(kiln_layer *layer, const kiln_record *record, kiln_error *err)
{
    kiln_sprite_data *out = NULL;
    KILN_TRY(make_room(layer, record->count, &out, err));
    if (record->type == KILN_RECORD_SPRITE)
        return read_sprites(layer, record, out, err);
    for (size_t i = 0; i < record->count; i++)
        KILN_TRY(read_line(layer, record, i, &out[i], err));
    return KILN_OK;
}

/* Depths within a part in 30,000 keep their order of submission, which spares the sort a pass. */
static size_t add_seen(kiln_sprite_queue *queue, const kiln_sprite_array *sprites, const kiln_camera *camera,
                       kiln_sprite_data *restrict out, size_t count)
{
    kiln_sorted *keys = queue->keys.items;
    kiln_array_for_each(const kiln_sprite_data, sprite, sprites) {
        const box ends = ends_of(sprite);
        const f4 least = ends.min - camera->eye, most = ends.max - camera->eye;
        const float reach = (sprite->size[0] + sprite->size[1]) / 2;
        if (!(sprite->flags & KILN_SPRITE_LINE) &&
            !kiln_camera_sees(camera, (box){ least - reach, most + reach }))
            continue;
        const uint32_t key = ~kiln_depth_key(dot3(least + most, camera->back) / -2) & ~0xffU;
        const bool late = sprite->flags & OVER_EVERYTHING;
        keys[count] = (kiln_sorted){ key | (late ? KILN_SPRITE_LATE : 0), count, sprite->texture };
        queue->flags[late] |= sprite->flags;
        out[count] = *sprite;
        store3(out[count].position, load3(sprite->position) - camera->eye);
        store3(out[count++].end, load3(sprite->end) - camera->eye);
    }
    return count;
}

/* They go into the stream as they come, and only indices are written in the sorted order. */
bool kiln_sprites_gather(kiln_sprite_queue *queue, const kiln_scene *scene, const kiln_camera *camera,
                         kiln_frame *frame)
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
        count = add_seen(queue, &(*layer)->sprites, camera, out, count);
    count = add_seen(queue, &queue->extra, camera, out, count);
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
    for (uint32_t slot = 0; slot < KILN_SPRITE_TEXTURES; slot++) {
        if (material->maps >> slot & 1 && material->bindings[slot].id != texture)
            continue;
        material->maps |= 1U << slot;
        material->bindings[slot] = (kiln_binding){ texture, KILN_WRAP_CLAMP, KILN_WRAP_CLAMP, 0 };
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
    const uint32_t flags = queue->flags[first->key >= KILN_SPRITE_LATE];
    draw->poses = queue->seen;
    draw->index_count = KILN_LENGTH(corners) * (end - first);
    draw->variant.maps = material->maps;
    draw->variant.features |= (flags & KILN_SPRITE_BEAM ? KILN_WITH(BEAMS) : 0) |
                              (flags & KILN_SPRITE_FLARE ? KILN_WITH(FLARES) : 0) |
                              (flags & KILN_SPRITE_CROPPED ? KILN_WITH(CROPPED) : 0);
    return true;
}

bool kiln_sprites_draw(kiln_sprite_queue *queue, uint64_t limit, uint64_t features, kiln_frame *frame,
                       kiln_pass *pass, kiln_timings *timings)
{
    features &= KILN_WITH(FOG) | KILN_WITH(MULTISAMPLED);
    while (kiln_sprites_next_key(queue) < limit) {
        kiln_draw draw = { .variant.features = features | KILN_WITH(SPRITES) | KILN_WITH(BLENDED) };
        if (!add_draw(queue, limit, frame, &draw) || !kiln_array_append(&frame->draws, &draw, 1))
            return false;
        pass->count++;
        timings->triangles += draw.index_count / 3;
    }
    return true;
}

void kiln_sprite_queue_finish(kiln_sprite_queue *queue)
{
    kiln_array_finish(&queue->extra);
    kiln_array_finish(&queue->keys);
}
