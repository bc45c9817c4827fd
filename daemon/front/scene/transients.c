#include "transients.h"
#include "items.h"
#include "sprites.h"

/* Sets the material, and the inputs if that reads them. False if memory runs out. */
static bool set_material(kiln_layer *layer, kiln_material handle, const kiln_shader_inputs *inputs,
                         layer_transient *out)
{
    out->material = kiln_handles_find(&layer->store->handles, handle.id, KILN_KIND_MATERIAL);
    out->inputs = out->material ? layer->inputs.count + 1 : 0;
    return !out->material ||
           (kiln_layer_use(layer, out->material) && kiln_array_append(&layer->inputs, inputs, 1));
}

static kiln_status add_triangles(kiln_layer *layer, const kiln_triangles *given,
                                 const kiln_vertex_source *vertices, kiln_error *err)
{
    layer_transient added = { .pose.bounds = BOX_EMPTY, .id = given->id, .flags = given->flags };
    KILN_TRY(kiln_vertex_source_expand(vertices, (kiln_span){ given->first, given->count }, &layer->corners,
                                       &added.corners, err));
    if (!added.corners.count)
        return KILN_OK;
    for (size_t i = added.corners.first; i < layer->corners.count; i++) {
        const f4 position = load3(layer->corners.items[i].position);
        added.pose.bounds = box_join(added.pose.bounds, (box){ position, position });
    }
    layer->sprite_bounds = box_join(layer->sprite_bounds, added.pose.bounds);
    return set_material(layer, given->material, &given->inputs, &added) &&
                   kiln_array_append(&layer->transients, &added, 1)
               ? KILN_OK
               : kiln_fail_memory(err);
}

kiln_status kiln_transients_read_triangles(kiln_layer *layer, const kiln_record *record,
                                           const kiln_vertex_source *vertices, kiln_error *err)
{
    for (size_t i = 0; i < record->count; i++) {
        kiln_triangles given;
        KILN_TRY(kiln_read_item(layer->store, record, i, i, &given, err));
        KILN_TRY(kiln_blame_item(add_triangles(layer, &given, vertices, err), record->type, i, err));
    }
    return KILN_OK;
}

kiln_status kiln_transients_read_sprite_material(kiln_layer *layer, const kiln_record *record,
                                                 kiln_error *err)
{
    for (size_t i = 0; i < record->count; i++) {
        kiln_sprite_material given;
        KILN_TRY(kiln_read_item(layer->store, record, i, i, &given, err));
        if (!set_material(layer, given.material, &given.inputs, &layer->sprite_style))
            return kiln_fail_memory(err);
    }
    return KILN_OK;
}

kiln_status kiln_transients_take_sprites(kiln_layer *layer, size_t first, kiln_error *err)
{
    for (size_t i = first; i < layer->sprites.count; i++) {
        const kiln_sprite_data *sprite = &layer->sprites.items[i];
        if (sprite->texture ||
            sprite->flags & (KILN_SPRITE_ADDITIVE | KILN_SPRITE_FLARE | KILN_SPRITE_ON_TOP))
            return kiln_fail(err, KILN_ERR_INVALID,
                             "sprite %zu: it has a material, so it cannot have a texture, or the flag "
                             "additive, flare or on_top",
                             i - first);
        const box ends = kiln_sprite_ends(sprite);
        const f4 reach = (f4){ 1, 1, 1 } * hypotf(sprite->size[0], sprite->size[1]) / 2;
        layer_transient added = layer->sprite_style;
        added.pose.bounds = (box){ ends.min - reach, ends.max + reach };
        added.corners = (kiln_span){ layer->material_sprites.count, 0 };
        added.flags = KILN_ENTITY_NO_SHADOW;
        if (!kiln_array_append(&layer->material_sprites, sprite, 1) ||
            !kiln_array_append(&layer->transients, &added, 1))
            return kiln_fail_memory(err);
    }
    layer->sprites.count = first;
    return KILN_OK;
}
