/* describe.c: what is in a layer, as JSON. */
#include "resource/group.h"

#include <stdio.h>

enum { MOST_LISTED = 10000 }; /* of a layer's entities, and of one entity's materials */

static json_t *numbers(const float *values, size_t count)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, isfinite(values[i]) ? json_real(values[i]) : json_null());
    return list;
}

static json_t *describe_bounds(box bounds)
{
    return box_is_empty(bounds) ? json_null()
                                : json_pack("[o, o]", numbers((const float *)&bounds.min, 3),
                                            numbers((const float *)&bounds.max, 3));
}

/* Adds it to the layer's materials, which are keyed by handle, and to the entity's list. */
static void note_material(const material_resource *material, json_t *materials, json_t *used)
{
    if (!material)
        return;
    const kiln_material_uniforms *u = &material->uniforms;
    char key[24];
    snprintf(key, sizeof key, "%llu", (unsigned long long)material->base.handle);
    json_object_set_new(used, key, json_null());
    if (!json_object_get(materials, key))
        json_object_set_new(materials, key,
                            json_pack("{s:I, s:o, s:o, s:o, s:f, s:f}", "handle",
                                      (json_int_t)material->base.handle, "label",
                                      kiln_json_text(material->base.label), "base_color",
                                      numbers(u->base_color, 4), "emissive", numbers(u->emissive, 3),
                                      "metallic", u->metallic, "roughness", u->roughness));
}

/* The members of `all` that `keys` names, or just one field of each. */
static json_t *listed(json_t *all, json_t *keys, const char *field)
{
    json_t *list = json_array(), *ignored;
    const char *key;
    json_object_foreach(keys, key, ignored)
        json_array_append(list, field ? json_object_get(json_object_get(all, key), field)
                                      : json_object_get(all, key));
    return list;
}

static json_t *describe_entity(const layer_entity *entity, json_t *materials)
{
    const model_resource *model = entity->model;
    json_t *used = json_object();
    note_material(entity->material, materials, used);
    for (size_t i = 0; !entity->material && i < KILN_MIN(model->parts.count, MOST_LISTED); i++)
        note_material(model->parts.items[i].material, materials, used);
    json_t *described = json_pack(
        "{s:I, s:o, s:o, s:o}", "id", (json_int_t)kiln_entity_read(entity->record, entity->stride).id,
        "model", kiln_json_text(entity->model->base.label), "bounds", describe_bounds(entity->bounds),
        "materials", listed(materials, used, "handle"));
    json_decref(used);
    return described;
}

/* Its handles would mean nothing to another session. */
static json_t *describe_view(const kiln_layer *layer)
{
    const kiln_layout *layout = kiln_record_layout(KILN_RECORD_VIEW);
    json_t *view = json_object();
    for (const kiln_field *field = layout->fields + 1; field->name; field++)
        if (field->type != KILN_FIELD_HANDLE)
            json_object_set_new(view, field->name, kiln_json_encode_field(field, &layer->view, NULL));
    return json_object_set_new(view, "environment", json_boolean(layer->environment)) ? NULL : view;
}

/* Returns how many the layer has, listed or not. */
static size_t list_entities(const kiln_layer *layer, json_t *entities, json_t *materials)
{
    const size_t count = layer->entities.count;
    for (size_t i = 0; i < count && json_array_size(entities) < MOST_LISTED; i++)
        if (json_array_append_new(entities, describe_entity(&layer->entities.items[i], materials)))
            break;
    return count;
}

json_t *kiln_layer_describe(kiln_layer *layer, const kiln_settings *daemon)
{
    json_t *entities = json_array(), *materials = json_object();
    kiln_layer_refresh(layer);
    size_t count = list_entities(layer, entities, materials);
    kiln_array_for_each(group_resource *const, group, &layer->groups)
        count += list_entities((*group)->layer, entities, materials);
    json_t *described =
        json_pack("{s:f, s:o, s:I, s:I, s:I, s:o, s:o, s:o, s:o}", "time_s", layer->time_s, "bounds",
                  describe_bounds(layer->bounds), "entity_count", (json_int_t)count, "light_count",
                  (json_int_t)layer->lights.count, "sprite_count", (json_int_t)layer->sprites.count, "view",
                  layer->has_view ? describe_view(layer) : json_null(), "settings",
                  layer->has_view ? kiln_settings_to_json(daemon, &layer->settings) : json_null(), "entities",
                  entities, "materials", listed(materials, materials, NULL));
    json_decref(materials);
    return described;
}
