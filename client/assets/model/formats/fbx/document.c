/* document.c: the file's objects, their properties and their connections. */
#include "fbx.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

const kiln_fbx_record *kiln_fbx_properties(const kiln_fbx_record *record)
{
    const kiln_fbx_record *list = kiln_fbx_child(record, "Properties70");
    return list ? list : kiln_fbx_child(record, "Properties60");
}

static const kiln_fbx_record *find_property(const kiln_fbx_record *owner, const char *name)
{
    const kiln_fbx_record *list = kiln_fbx_properties(owner), *property = list ? list->children : NULL;
    while (property && strcasecmp(kiln_fbx_text(property, 0), name) != 0)
        property = property->next;
    return property;
}

const kiln_fbx_record *kiln_fbx_property(const kiln_fbx_object *object, const char *name)
{
    const kiln_fbx_record *own = find_property(object->record, name);
    return own ? own : find_property(object->template, name);
}

double kiln_fbx_scalar(const kiln_fbx_object *object, const char *name, double fallback)
{
    return kiln_fbx_number(kiln_fbx_property(object, name), 0, fallback);
}

kiln_dvec3 kiln_fbx_vector(const kiln_fbx_object *object, const char *name, double fallback)
{
    const kiln_fbx_record *property = kiln_fbx_property(object, name);
    const double x = kiln_fbx_number(property, 0, fallback);
    return (kiln_dvec3){ { x, kiln_fbx_number(property, 1, x), kiln_fbx_number(property, 2, x) } };
}

const char *kiln_fbx_string(const kiln_fbx_object *object, const char *name)
{
    const kiln_fbx_record *property = kiln_fbx_property(object, name);
    return property ? kiln_fbx_text(property, property->text_count - 1) : "";
}

static void add_link(kiln_fbx *fbx, kiln_fbx_links *links, kiln_fbx_object *object, const char *property)
{
    kiln_fbx_link *link = KILN_NEW(kiln_fbx_link, &fbx->arena, 1);
    if (!link)
        return;
    *link = (kiln_fbx_link){ .object = object, .property = property };
    *(links->last ? &links->last->next : &links->first) = link;
    links->last = link;
}

void kiln_fbx_connect(kiln_fbx *fbx, kiln_fbx_object *source, kiln_fbx_object *target, const char *property)
{
    if (!source || !target)
        return;
    add_link(fbx, &target->sources, source, property);
    add_link(fbx, &source->targets, target, property);
}

const kiln_fbx_link *kiln_fbx_find_link(const kiln_fbx_link *link, const char *kind, const char *type)
{
    while (link && (strcmp(link->object->kind, kind) != 0 || (type && strcmp(link->object->type, type) != 0)))
        link = link->next;
    return link;
}

kiln_fbx_object *kiln_fbx_source(const kiln_fbx_object *object, const char *kind, const char *type)
{
    const kiln_fbx_link *link = kiln_fbx_find_link(object->sources.first, kind, type);
    return link ? link->object : NULL;
}

kiln_fbx_object *kiln_fbx_nth_source(const kiln_fbx_object *object, const char *kind, uint32_t index)
{
    KILN_FBX_EACH_SOURCE(link, object, kind, NULL)
        if (index-- == 0)
            return link->object;
    return NULL;
}

uint32_t kiln_fbx_count_sources(const kiln_fbx_object *object, const char *kind, const char *type)
{
    uint32_t count = 0;
    KILN_FBX_EACH_SOURCE(link, object, kind, type)
        count++;
    return count;
}

kiln_fbx_object *kiln_fbx_texture_on(const kiln_fbx_object *object, const char *property)
{
    for (const kiln_fbx_link *link = object->sources.first; link; link = link->next)
        if (strcasecmp(link->property, property) == 0 && strstr(link->object->kind, "Texture"))
            return link->object;
    return NULL;
}

kiln_fbx_object *kiln_fbx_add_object(kiln_fbx *fbx, const kiln_fbx_record *record, const char *kind,
                                     const char *type, const char *name)
{
    kiln_fbx_object *object = KILN_NEW(kiln_fbx_object, &fbx->arena, 1);
    if (!kiln_builder_append(fbx->builder, &fbx->objects, &object, 1))
        return NULL;
    *object = (kiln_fbx_object){ .record = record, .kind = kind, .type = type, .name = name };
    return object;
}

static int64_t id_of_name(const char *name)
{
    return (int64_t)XXH3_64bits(name, strlen(name));
}

static int compare_ids(const void *a, const void *b)
{
    const int64_t left = (*(kiln_fbx_object *const *)a)->id, right = (*(kiln_fbx_object *const *)b)->id;
    return (left > right) - (left < right);
}

static kiln_fbx_object *find_object(kiln_fbx *fbx, int64_t id)
{
    const kiln_fbx_object *key = &(kiln_fbx_object){ .id = id };
    const size_t count = fbx->by_id.count;
    kiln_fbx_object **found =
        count ? bsearch(&key, fbx->by_id.items, count, sizeof(void *), compare_ids) : NULL;
    return id == 0 ? &fbx->root : found ? *found : NULL;
}

kiln_fbx_object *kiln_fbx_find_named(kiln_fbx *fbx, const char *full_name)
{
    return find_object(fbx, strcmp(full_name, "Model::Scene") == 0 ? 0 : id_of_name(full_name));
}

/* A file has one template for each kind of object, so a material's may be for another way of shading. */
static const kiln_fbx_record *find_template(const kiln_fbx *fbx, const kiln_fbx_record *record)
{
    KILN_FBX_EACH(definition, kiln_fbx_child(&fbx->top, "Definitions"), "ObjectType") {
        if (strcmp(kiln_fbx_text(definition, 0), record->name) != 0)
            continue;
        const kiln_fbx_record *template = kiln_fbx_child(definition, "PropertyTemplate");
        const char *shading = kiln_fbx_text(kiln_fbx_child(record, "ShadingModel"), 0);
        const bool fits =
            strcmp(record->name, "Material") != 0 || strcasestr(kiln_fbx_text(template, 0), shading);
        return fits ? template : NULL;
    }
    return NULL;
}

static void read_object(kiln_fbx *fbx, const kiln_fbx_record *record)
{
    const char *full_name = kiln_fbx_text(record, 0), *mark = strstr(full_name, "::");
    kiln_fbx_object *object =
        kiln_fbx_add_object(fbx, record, record->name, kiln_fbx_text(record, 1), mark ? mark + 2 : full_name);
    if (!object)
        return;
    object->id = record->number_count ? record->ids[0] : id_of_name(full_name);
    object->template = find_template(fbx, record);
}

/* Its letters say whether each end is an object or a property. */
static void read_connection(kiln_fbx *fbx, const kiln_fbx_record *record)
{
    const char *ends = kiln_fbx_text(record, 0);
    if (ends[0] != 'O')
        return;
    if (record->number_count)
        kiln_fbx_connect(fbx, find_object(fbx, record->ids[0]), find_object(fbx, record->ids[1]),
                         kiln_fbx_text(record, 1));
    else
        kiln_fbx_connect(fbx, kiln_fbx_find_named(fbx, kiln_fbx_text(record, 1)),
                         kiln_fbx_find_named(fbx, kiln_fbx_text(record, 2)), kiln_fbx_text(record, 3));
}

void kiln_fbx_read_objects(kiln_fbx *fbx)
{
    const kiln_fbx_record *objects = kiln_fbx_child(&fbx->top, "Objects");
    const kiln_fbx_record *connections = kiln_fbx_child(&fbx->top, "Connections");
    if (!objects || !connections) {
        kiln_builder_fail(fbx->builder, KILN_ERR_FILE, "the file is cut off, or broken: it has no %s section",
                          objects ? "Connections" : "Objects");
        return;
    }
    fbx->root = (kiln_fbx_object){ .kind = "Root", .type = "", .name = "RootNode" };
    fbx->settings.record = kiln_fbx_child(&fbx->top, "GlobalSettings");
    if (!fbx->settings.record)
        fbx->settings.record = kiln_fbx_child(objects, "GlobalSettings");
    for (const kiln_fbx_record *record = objects->children; record; record = record->next)
        read_object(fbx, record);
    if (fbx->objects.count &&
        kiln_builder_append(fbx->builder, &fbx->by_id, fbx->objects.items, fbx->objects.count))
        qsort(fbx->by_id.items, fbx->by_id.count, sizeof(void *), compare_ids);
    for (const kiln_fbx_record *record = connections->children; record; record = record->next)
        read_connection(fbx, record);
}
