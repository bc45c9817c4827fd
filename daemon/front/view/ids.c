#include "ids.h"
#include "resource/group.h"

/* It goes through all that a scene has, and through the items in step with that. */
typedef struct {
    kiln_ids_by by;
    kiln_item *item, *end;
} walk;

static bool is_at(const walk *w, const kiln_layer *layer, const layer_entity *entity)
{
    return w->item != w->end && w->item->layer == layer && w->item->entity == entity;
}

/* These take the first free id, and return the next. `source` is the layer, or that of one of its groups. */
static uint32_t number_entities(walk *w, const kiln_layer *layer, const kiln_layer *source, uint32_t id)
{
    kiln_array_for_each(const layer_entity, entity, &source->entities) {
        const model_resource *model = entity->model;
        const kiln_part_ids *ids = w->by == KILN_IDS_BY_NODE ? &model->node_ids : &model->material_ids;
        const bool by_part = w->by == KILN_IDS_BY_PART;
        for (; is_at(w, layer, entity); w->item++)
            w->item->id = id + (by_part ? w->item->part : ids->of_parts.items[w->item->part]);
        id += by_part ? model->parts.count : ids->count;
    }
    return id;
}

static uint32_t number_layer(walk *w, const kiln_layer *layer, uint32_t id)
{
    id = number_entities(w, layer, layer, id);
    kiln_array_for_each(group_resource *const, group, &layer->groups)
        id = number_entities(w, layer, (*group)->layer, id);
    for (size_t i = 0; i < layer->transients.count; i++) {
        for (; is_at(w, layer, NULL) && w->item->part == i; w->item++)
            w->item->id = id;
        id += layer->transients.items[i].corners.count != 0; /* a sprite has no id */
    }
    return id;
}

bool kiln_items_renumber(const kiln_item_array *items, const kiln_scene *scene, kiln_ids_by by,
                         kiln_item_array *out)
{
    kiln_array_clear(out);
    if (!items->count)
        return true;
    if (!kiln_array_append(out, items->items, items->count))
        return false;
    walk w = { by, out->items, out->items + out->count };
    /* A client's own ids start at 1, whoever else is on its stage. */
    uint32_t others = number_layer(&(walk){ .by = by }, scene->own, 1);
    kiln_array_for_each(kiln_layer *const, layer, &scene->layers)
        if (*layer == scene->own)
            number_layer(&w, *layer, 1);
        else
            others = number_layer(&w, *layer, others);
    return true;
}
