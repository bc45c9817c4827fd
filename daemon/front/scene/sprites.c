#include "sprites.h"
#include "items.h"
#include "misuse.h"
#include "transients.h"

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

static kiln_status read_line(kiln_layer *layer, const kiln_record *record, size_t i, kiln_sprite_data *out,
                             kiln_error *err)
{
    kiln_line line;
    KILN_TRY(kiln_read_item(layer->store, record, i, i, &line, err));
    *out = kiln_sprite_of_line(load3(line.start), load3(line.end),
                               or_default(load4(line.color), (f4){ 1, 1, 1, 1 }),
                               line.width_px > 0 ? line.width_px : 1, line.flags & KILN_LINE_ON_TOP);
    layer->sprite_bounds = box_join(layer->sprite_bounds, kiln_sprite_ends(out));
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

static uint32_t repeats(const float uv[4])
{
    const i4 outside = (load4(uv) < 0) | (load4(uv) > 1);
    return (outside[0] | outside[2] ? KILN_REPEATS_U : 0) | (outside[1] | outside[3] ? KILN_REPEATS_V : 0);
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
            kiln_resource *found = kiln_handles_find(&layer->store->handles, sprite->texture.id,
                                                     KILN_KIND_TEXTURE | KILN_KIND_TARGET);
            KILN_TRY(kiln_blame_item(kiln_check_sampled(layer->store, sprite->texture, err), record->type, i,
                                     err));
            if (found && !kiln_layer_use(layer, found))
                return kiln_fail_memory(err);
            texture = found ? found->device_id : 0;
            handle = sprite->texture.id;
        }
        if (!is_plainly_good(sprite) || (handle && !texture) || record->stride > sizeof copy)
            KILN_TRY(kiln_read_item(layer->store, record, i, i, &checked, err));
        const f4 color = max4(load4(sprite->color), (f4){ 0 });
        memcpy(out->position, sprite->position, sizeof out->position);
        memcpy(out->end, sprite->end, sizeof out->end);
        store4(out->color,
               sprite->flags & KILN_SPRITE_LITERAL ? color : or_default(color, (f4){ 1, 1, 1, 1 }));
        store4(out->uv, or_default(load4(sprite->uv), (f4){ 0, 0, 1, 1 }));
        out->rotation = sprite->rotation_rad;
        out->flags = sprite->flags | (all4(load4(sprite->uv) == 0) ? 0 : KILN_SPRITE_CROPPED);
        out->size[0] = sprite->size[0];
        out->size[1] = sprite->size[1] > 0 ? sprite->size[1] : sprite->size[0];
        out->texture = texture && out->flags & KILN_SPRITE_CROPPED ? texture | repeats(out->uv) : texture;
        bounds = box_join(bounds, kiln_sprite_ends(out));
    }
    layer->sprite_bounds = bounds;
    return KILN_OK;
}

static kiln_status make_room(kiln_layer *layer, size_t more, kiln_sprite_data **out, kiln_error *err)
{
    const size_t count = layer->sprites.count + layer->material_sprites.count + more;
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
        layer->sprite_bounds = box_join(layer->sprite_bounds, kiln_sprite_ends(out++));
    }
    return KILN_OK;
}

kiln_status kiln_sprites_read(kiln_layer *layer, const kiln_record *record, kiln_error *err)
{
    kiln_sprite_data *out = NULL;
    KILN_TRY(make_room(layer, record->count, &out, err));
    if (record->type == KILN_RECORD_SPRITE) {
        KILN_TRY(read_sprites(layer, record, out, err));
        return layer->sprite_style.material
                   ? kiln_transients_take_sprites(layer, out - layer->sprites.items, err)
                   : KILN_OK;
    }
    for (size_t i = 0; i < record->count; i++)
        KILN_TRY(read_line(layer, record, i, &out[i], err));
    return KILN_OK;
}
