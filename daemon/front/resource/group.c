#include "group.h"
#include "sort.h"

#include <stdlib.h>

enum { CURVE_BITS = 12 };

#define EVERYWHERE ((box){ { -1e30F, -1e30F, -1e30F }, { 1e30F, 1e30F, 1e30F } })

static void finish(kiln_resource *resource)
{
    group_resource *group = (group_resource *)resource;
    kiln_layer_destroy(group->layer);
    kiln_array_finish(&group->sizes);
    kiln_array_finish(&group->order);
    kiln_array_finish(&group->boxes);
}

/* Morton's: the bits of the three coordinates in turn. */
static uint64_t curve_key(box all, f4 point)
{
    const float steps = (1 << CURVE_BITS) - 1;
    const f4 scaled = (point - all.min) * (steps / 2 / largest3(box_half(all)));
    const i4 at = __builtin_convertvector(min4(max4(scaled, (f4){ 0 }), (f4){ 0 } + steps), i4);
    uint64_t key = 0;
    for (int bit = CURVE_BITS; bit-- > 0;)
        key = key << 3 | (at[0] >> bit & 1) << 2 | (at[1] >> bit & 1) << 1 | (at[2] >> bit & 1);
    return key;
}

static bool order_entities(group_resource *group)
{
    const kiln_layer *layer = group->layer;
    const size_t count = layer->entities.count;
    kiln_sorted *keys = malloc(2 * count * sizeof *keys + 1);
    const bool has_room = keys && kiln_array_resize(&group->order, count);
    for (size_t i = 0; has_room && i < count; i++)
        keys[i] =
            (kiln_sorted){ curve_key(layer->bounds, box_centre(layer->entities.items[i].bounds)), .item = i };
    const kiln_sorted *sorted = has_room ? kiln_sort(keys, keys + count, count) : NULL;
    for (size_t i = 0; sorted && i < count; i++)
        group->order.items[i] = sorted[i].item;
    free(keys);
    return has_room;
}

static box entity_box(const group_resource *group, size_t place)
{
    const layer_entity *entity = &group->layer->entities.items[group->order.items[place]];
    return kiln_model_may_leave_bounds(entity->model) ? EVERYWHERE : entity->bounds;
}

static bool build_tree(group_resource *group)
{
    group->boxes.count = 0;
    size_t below = 0; /* where the level under this one starts */
    for (size_t count = group->order.count, level = 0; count > 1;
         count = kiln_group_parents(count), level++) {
        const size_t first = group->boxes.count;
        box *parents = kiln_array_grow(&group->boxes, kiln_group_parents(count));
        if (!parents)
            return false;
        for (size_t i = 0; i < count; i++)
            parents[i / KILN_GROUP_BRANCHES] =
                box_join(i % KILN_GROUP_BRANCHES ? parents[i / KILN_GROUP_BRANCHES] : BOX_EMPTY,
                         level ? group->boxes.items[below + i] : entity_box(group, i));
        below = first;
    }
    return true;
}

/* Notes the bounds of each model, and drops the tree if any have changed. Fails if a model cannot be drawn.
 */
static kiln_status measure_models(group_resource *group, kiln_error *err)
{
    const kiln_layer *layer = group->layer;
    kiln_status status = KILN_OK;
    box *size = group->sizes.items;
    for (size_t i = 0; i < group->sizes.count; i++) {
        model_resource *model = (model_resource *)layer->held.items[i];
        if (model->base.kind != KILN_KIND_MODEL)
            continue;
        const kiln_status own =
            model->version == layer->store->geometry_version ? KILN_OK : kiln_model_refresh(model, err);
        box now = own ? BOX_EMPTY : model->bounds;
        now.min[3] = kiln_model_may_leave_bounds(model);
        if (!all4((now.min == size[i].min) & (now.max == size[i].max)))
            group->order.count = 0;
        size[i] = now;
        status = own ? own : status;
    }
    return status;
}

kiln_status kiln_group_refresh(group_resource *group, kiln_error *err)
{
    kiln_layer *layer = group->layer;
    const uint64_t version = layer->store->geometry_version;
    if (group->order.count && layer->geometry_version == version)
        return KILN_OK;
    kiln_status status = measure_models(group, err);
    if (!group->order.count) {
        kiln_layer_refresh(layer);
        if (!order_entities(group) || !build_tree(group)) {
            group->order.count = 0;
            status = kiln_fail_memory(err);
        }
    }
    layer->geometry_version = status ? version - 1 : version; /* so that a fault is met again */
    return status;
}

static kiln_status read_group(group_resource *group, const kiln_change *change, kiln_error *err)
{
    const kiln_group_body *body = &change->body->group;
    KILN_TRY(
        kiln_layer_keep(change->store, KILN_RECORD_ENTITY, body->entities, body->stride, &group->layer, err));
    const kiln_layer *layer = group->layer;
    /* From the end, since one that is only ridden on counts as posed too. */
    for (size_t i = layer->entities.count; layer->posed.count && i-- > 0;)
        if (layer->entities.items[i].posed)
            return kiln_fail(err, KILN_ERR_INVALID,
                             "entity %zu has a pose or a parent, which none in a group may", i + 1);
    if (!kiln_array_resize(&group->sizes, layer->held.count))
        return kiln_fail_memory(err);
    return kiln_group_refresh(group, err);
}

kiln_status kiln_group_define(const kiln_change *change, kiln_error *err)
{
    group_resource *group = kiln_resource_create(change->store, KILN_KIND_GROUP, sizeof *group, finish);
    const kiln_status status = group ? read_group(group, change, err) : kiln_fail_memory(err);
    if (status) {
        kiln_resource_release(group);
        return status;
    }
    kiln_resource_set_bytes(&group->base, kiln_layer_bytes(group->layer) + kiln_array_bytes(&group->order) +
                                              kiln_array_bytes(&group->boxes));
    kiln_resource_publish(change, &group->base, NULL);
    return KILN_OK;
}
