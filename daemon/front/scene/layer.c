#include "layer.h"
#include "fiber.h"
#include "items.h"
#include "misuse.h"
#include "pose.h"
#include "resource/group.h"
#include "resource/world.h"
#include "sprites.h"
#include "transients.h"

#include <stdlib.h>

#define EACH_ARRAY(apply, l)                                                                                 \
    (apply(&(l)->entities), apply(&(l)->lights), apply(&(l)->sprites), apply(&(l)->posed),                   \
     apply(&(l)->edits), apply(&(l)->part_poses), apply(&(l)->nodes), apply(&(l)->data.units),               \
     apply(&(l)->held), apply(&(l)->groups), apply(&(l)->worlds), apply(&(l)->transients),                   \
     apply(&(l)->closed_cells), apply(&(l)->sections), apply(&(l)->corners), apply(&(l)->material_sprites),  \
     apply(&(l)->inputs), apply(&(l)->portal_changes), apply(&(l)->materials))

/* True for nearly every good entity and for no bad one, in a few instructions. It has a model, and so its
 * record holds all of its transform. */
static inline bool is_plainly_good(const char *record, const kiln_entity_head *entity,
                                   const kiln_handles *handles)
{
    const f4 x = load4(record), y = load4(record + 16), z = load4(record + 32), origin = load4(record + 48),
             tint = entity->tint;
    /* Anything times 0 is 0, but for NaN and infinity. */
    const f4 zeros = (x * 0 + y * 0) + (z * 0 + origin * 0) + tint * 0;
    return all4((zeros == 0) & (tint >= 0) & ((f4){ x[3], y[3], z[3], origin[3] } == (f4){ 0, 0, 0, 1 })) &&
           tint[3] < KILN_BYTE_ALPHA && entity->flags < 2 * KILN_ENTITY_FIRST_PERSON &&
           (!entity->material || kiln_handles_find(handles, entity->material, KILN_KIND_MATERIAL));
}

/* Whether its record is known to say nothing from its pose on. */
static inline bool ends_in_zeros(const char *record, size_t stride)
{
    enum { POSE = offsetof(kiln_entity, pose) };
    _Static_assert(sizeof(kiln_entity) == POSE + 2 * sizeof(f4), "two loads hold the rest");
    return stride <= POSE || (stride == sizeof(kiln_entity) &&
                              all4(((i4)load4(record + POSE) | (i4)load4(record + POSE + sizeof(f4))) == 0));
}

static kiln_status read_pose(kiln_layer *layer, const kiln_record *record, size_t index, size_t number,
                             kiln_error *err)
{
    kiln_entity entity = kiln_entity_read(record->items + index * record->stride, record->stride), checked;
    if (record->stride > sizeof entity || entity.pose.flags > (KILN_POSE_ONCE | KILN_POSE_NEXT_ONCE))
        KILN_TRY(kiln_read_item(layer->store, record, index, number, &checked, err));
    if (!(entity.pose.clip | entity.pose.next_clip | entity.parent | entity.joint))
        return KILN_OK;
    return kiln_blame_item(kiln_layer_note_pose(layer, &entity, err), KILN_RECORD_ENTITY, number, err);
}

bool kiln_layer_use(kiln_layer *layer, void *any)
{
    kiln_resource *resource = any;
    if (!resource || resource->ranked_in == layer->serial)
        return true;
    if (!kiln_array_append(&layer->held, &resource, 1))
        return false;
    resource->references++;
    resource->ranked_in = layer->serial;
    resource->rank = layer->held.count;
    return true;
}

/* Before culling, so that the order of drawing does not change with what is in view. */
static bool use_model(kiln_layer *layer, model_resource *model)
{
    kiln_array_for_each(model_part, part, &model->parts)
        if (!kiln_layer_use(layer, part->material) || !kiln_layer_use(layer, part->mesh))
            return false;
    return kiln_layer_use(layer, model);
}

static inline box bounds_at_rest(const model_resource *model, const char *record)
{
    const affine transform = affine_load(record);
    return box_is_empty(model->bounds) ? BOX_EMPTY : box_transform(&transform, model->bounds);
}

static bool note_world(kiln_layer *layer, uint32_t index)
{
    return kiln_array_append(&layer->worlds, &index, 1);
}

KILN_HOT static kiln_status read_entities(kiln_layer *layer, const kiln_record *record, kiln_error *err)
{
    const kiln_handles *handles = &layer->store->handles;
    const size_t first = layer->entities.count + 1;
    layer_entity *out = kiln_array_reserve(&layer->entities, record->count);
    if (!out)
        return kiln_fail_memory(err);
    for (size_t i = 0; i < record->count; i++, out++) {
        kiln_fiber_share_at(i);
        const char *bytes = record->items + i * record->stride;
        const kiln_entity_head entity = kiln_entity_read_head(bytes, record->stride);
        kiln_entity checked;
        model_resource *model = kiln_handles_find(handles, entity.model, KILN_KIND_MODEL);
        if (!model || !is_plainly_good(bytes, &entity, handles))
            KILN_TRY(kiln_read_item(layer->store, record, i, first + i, &checked, err));
        if (!model)
            return KILN_ERR_INVALID; /* not reached: kiln_read_item has said why */
        if (model->version != layer->store->geometry_version)
            KILN_TRY(kiln_blame_item(kiln_model_refresh(model, err), KILN_RECORD_ENTITY, first + i, err));
        material_resource *material =
            entity.material ? kiln_handles_find(handles, entity.material, KILN_KIND_MATERIAL) : NULL;
        if (!kiln_layer_use(layer, material) ||
            (model->base.ranked_in != layer->serial && !use_model(layer, model)))
            return kiln_fail_memory(err);
        *out = (layer_entity){ bounds_at_rest(model, bytes), bytes, model, material, record->stride, 0 };
        layer->bounds = box_join(layer->bounds, out->bounds);
        layer->entities.count++;
        if (model->world && !note_world(layer, first + i - 1))
            return kiln_fail_memory(err);
        if (!ends_in_zeros(bytes, record->stride))
            KILN_TRY(read_pose(layer, record, i, first + i, err));
    }
    return KILN_OK;
}

static bool use_all(kiln_layer *layer, const kiln_layer *kept)
{
    kiln_array_for_each(kiln_resource *const, resource, &kept->held) {
        model_resource *model = (*resource)->kind == KILN_KIND_MODEL ? (model_resource *)*resource : NULL;
        const bool has_new_parts = model && model->defined_at >= kept->serial;
        if (!(has_new_parts ? use_model(layer, model) : kiln_layer_use(layer, *resource)))
            return false;
    }
    return true;
}

static kiln_status read_groups(kiln_layer *layer, const kiln_record *record, kiln_error *err)
{
    const size_t first = layer->groups.count;
    KILN_TRY(kiln_check_item_count(record, first, KILN_MAX_GROUPS, err));
    for (size_t i = 0; i < record->count; i++) {
        kiln_group handle;
        KILN_TRY(kiln_read_item(layer->store, record, i, first + i, &handle, err));
        group_resource *group = kiln_handles_find(&layer->store->handles, handle.id, KILN_KIND_GROUP);
        if (group->base.ranked_in == layer->serial)
            return kiln_fail(err, KILN_ERR_INVALID, "group %zu is in the frame already", first + i);
        KILN_TRY(kiln_group_refresh(group, err));
        if (!use_all(layer, group->layer) || !kiln_layer_use(layer, group) ||
            !kiln_array_append(&layer->groups, &group, 1))
            return kiln_fail_memory(err);
        layer->bounds = box_join(layer->bounds, group->layer->bounds);
    }
    return KILN_OK;
}

static kiln_status read_lights(kiln_layer *layer, const kiln_record *record, kiln_error *err)
{
    const size_t first = layer->lights.count;
    KILN_TRY(kiln_check_item_count(record, first, KILN_MAX_LIGHTS, err));
    kiln_light *lights = kiln_array_grow(&layer->lights, record->count);
    if (!lights)
        return kiln_fail_memory(err);
    for (size_t i = 0; i < record->count; i++)
        KILN_TRY(kiln_read_item(layer->store, record, i, first + i, &lights[i], err));
    return KILN_OK;
}

static bool begin_section(kiln_layer *layer, uint32_t mask)
{
    const layer_section section = { mask,
                                    { [KILN_ENTITIES] = layer->entities.count,
                                      [KILN_GROUPS] = layer->groups.count,
                                      [KILN_LIGHTS] = layer->lights.count,
                                      [KILN_SPRITES] = layer->sprites.count,
                                      [KILN_TRANSIENTS] = layer->transients.count,
                                      [KILN_CLOSED_CELLS] = layer->closed_cells.count } };
    const layer_section *last =
        layer->sections.count ? &layer->sections.items[layer->sections.count - 1] : NULL;
    return (last && last->mask == mask) || kiln_array_append(&layer->sections, &section, 1);
}

uint32_t kiln_layer_entity_mask(const kiln_layer *layer, size_t index)
{
    size_t low = 0, high = layer->sections.count; /* the last section that starts at or before it */
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        *(layer->sections.items[middle].firsts[KILN_ENTITIES] <= index ? &low : &high) = middle;
    }
    return layer->sections.items[low].mask;
}

static kiln_status read_masks(kiln_layer *layer, const kiln_record *record, kiln_error *err)
{
    kiln_word mask = { 0 };
    for (size_t i = 0; i < record->count; i++)
        KILN_TRY(kiln_read_item(layer->store, record, i, i, &mask, err));
    return !record->count || begin_section(layer, mask.value ? mask.value : KILN_DEFAULT_MASK)
               ? KILN_OK
               : kiln_fail_memory(err);
}

static kiln_status read_closed_cells(kiln_layer *layer, const kiln_record *record, kiln_error *err)
{
    kiln_span *cells = kiln_array_grow(&layer->closed_cells, record->count);
    if (!cells)
        return kiln_fail_memory(err);
    for (size_t i = 0; i < record->count; i++)
        KILN_TRY(kiln_read_item(layer->store, record, i, i, &cells[i], err));
    return KILN_OK;
}

/* Once its entities have their places. */
static kiln_status add_world_sprites(kiln_layer *layer, kiln_error *err)
{
    kiln_array_for_each(const uint32_t, index, &layer->worlds) {
        const layer_entity *entity = &layer->entities.items[*index];
        const kiln_layer *sprite_layer = entity->model->world->sprite_layer;
        const affine placed = kiln_layer_place(layer, entity);
        if (sprite_layer)
            KILN_TRY(use_all(layer, sprite_layer) &&
                             begin_section(layer, kiln_layer_entity_mask(layer, *index))
                         ? kiln_sprites_copy(layer, sprite_layer, &placed, err)
                         : kiln_fail_memory(err));
    }
    return KILN_OK;
}

void kiln_layer_begin(kiln_layer *layer, kiln_store *store)
{
    EACH_ARRAY(kiln_array_clear, layer);
    kiln_buffer_clear(&layer->body);
    layer->store = store;
    layer->serial = ++store->registry->layers_read;
    layer->geometry_version = store->geometry_version;
    layer->has_view = false;
    layer->sprite_style.material = NULL;
    layer->environment = NULL;
    layer->sprite_bounds = BOX_EMPTY;
    layer->bounds = BOX_EMPTY;
}

kiln_status kiln_layer_add(kiln_layer *layer, const kiln_record *record, const kiln_vertex_source *vertices,
                           kiln_error *err)
{
    if (!layer->sections.count && !begin_section(layer, KILN_DEFAULT_MASK))
        return kiln_fail_memory(err);
    switch (record->type) {
    case KILN_RECORD_ENTITY: return read_entities(layer, record, err);
    case KILN_RECORD_GROUP: return read_groups(layer, record, err);
    case KILN_RECORD_JOINT:
    case KILN_RECORD_PART_CHANGE:
    case KILN_RECORD_WEIGHT: return kiln_layer_read_pose_edits(layer, record, err);
    case KILN_RECORD_ENTITY_INPUTS: return kiln_layer_read_inputs(layer, record, err);
    case KILN_RECORD_PORTAL_CHANGE: return kiln_layer_read_portal_changes(layer, record, err);
    case KILN_RECORD_VISIBILITY_MASK: return read_masks(layer, record, err);
    case KILN_RECORD_CLOSED_CELLS: return read_closed_cells(layer, record, err);
    case KILN_RECORD_TRIANGLES: return kiln_transients_read_triangles(layer, record, vertices, err);
    case KILN_RECORD_SPRITE_MATERIAL: return kiln_transients_read_sprite_material(layer, record, err);
    case KILN_RECORD_SPRITE:
    case KILN_RECORD_LINE: return kiln_sprites_read(layer, record, err);
    case KILN_RECORD_LIGHT: return read_lights(layer, record, err);
    default:
        return kiln_fail(err, KILN_ERR_UNSUPPORTED, "a record has the type %u, which is unknown in a frame",
                         record->type);
    }
}

kiln_status kiln_layer_end(kiln_layer *layer, kiln_error *err)
{
    KILN_TRY(kiln_layer_pose(layer, err));
    KILN_TRY(add_world_sprites(layer, err));
    return begin_section(layer, 0) ? KILN_OK : kiln_fail_memory(err);
}

kiln_status kiln_layer_keep(kiln_store *store, kiln_record_type type, kiln_blob items, uint32_t stride,
                            kiln_layer **out, kiln_error *err)
{
    kiln_layer *layer = *out = calloc(1, sizeof *layer);
    if (!stride || stride % 4 || items.size % stride)
        return kiln_fail(err, KILN_ERR_INVALID,
                         "the stride is %u; use a multiple of 4 that divides the %zu bytes given", stride,
                         items.size);
    if (!layer)
        return kiln_fail_memory(err);
    kiln_layer_begin(layer, store);
    const char *copy = kiln_buffer_append(&layer->body, items.data, items.size);
    return copy ? kiln_layer_add(layer, &(kiln_record){ type, stride, items.size / stride, copy }, NULL, err)
                : kiln_fail_memory(err);
}

/* Until the next refresh, which tries again. */
static void leave_out_posed(kiln_layer *layer)
{
    kiln_array_for_each(layer_entity, entity, &layer->entities)
        if (entity->posed)
            entity->bounds = BOX_EMPTY;
    layer->geometry_version--;
}

void kiln_layer_refresh(kiln_layer *layer)
{
    const uint64_t version = layer->store->geometry_version;
    if (layer->geometry_version == version)
        return;
    layer->geometry_version = version;
    layer->bounds = BOX_EMPTY;
    layer->worlds.count = 0;
    kiln_array_for_each(layer_entity, entity, &layer->entities) {

        const bool drawable = entity->model->version == version || !kiln_model_refresh(entity->model, NULL);
        entity->bounds = drawable ? bounds_at_rest(entity->model, entity->record) : BOX_EMPTY;
        layer->bounds = box_join(layer->bounds, entity->bounds);
        if (drawable && entity->model->world)
            note_world(layer, entity - (layer_entity *)layer->entities.items);
    }
    if (kiln_layer_pose(layer, NULL))
        leave_out_posed(layer);
    kiln_array_for_each(group_resource *const, group, &layer->groups) {
        kiln_group_refresh(*group, NULL);
        layer->bounds = box_join(layer->bounds, (*group)->layer->bounds);
    }
}

void kiln_layer_release_resources(kiln_layer *layer)
{
    kiln_array_for_each(kiln_resource *, resource, &layer->held)
        kiln_resource_release(*resource);
    layer->held.count = 0;
}

void kiln_layer_destroy(kiln_layer *layer)
{
    if (!layer)
        return;
    kiln_layer_release_resources(layer);
    EACH_ARRAY(kiln_array_finish, layer);
    kiln_buffer_finish(&layer->body);
    free(layer);
}

size_t kiln_layer_bytes(const kiln_layer *layer)
{
    return layer ? layer->body.size + kiln_array_bytes(&layer->entities) + kiln_array_bytes(&layer->sprites) +
                       kiln_array_bytes(&layer->transients) + kiln_array_bytes(&layer->corners)
                 : 0;
}
