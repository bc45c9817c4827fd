#include "resource.h"

#include <stdlib.h>
#include <string.h>

enum { TRIM_BYTES = 16 << 20 };

void *kiln_resource_create(kiln_store *store, kiln_kind kind, size_t size, void (*finish)(kiln_resource *))
{
    kiln_resource *resource = kiln_allowance_take(size) ? calloc(1, size) : NULL;
    if (!resource)
        return NULL;
    *resource = (kiln_resource){ .store = store, .kind = kind, .references = 1, .finish = finish };
    resource->older = store->newest;
    if (store->newest)
        store->newest->newer = resource;
    store->newest = resource;
    store->count++;
    store->materials += kind == KILN_KIND_MATERIAL;
    kiln_resource_set_bytes(resource, size);
    return resource;
}

uint32_t kiln_store_take_id(kiln_store *store)
{
    /* Both lists always have room for every id that they could get, so that giving one back cannot fail. */
    kiln_registry *registry = store->registry;
    if (!kiln_array_reserve(&store->garbage, store->ids + 1) ||
        (!registry->free_ids.count &&
         !kiln_array_reserve(&registry->free_ids, (size_t)registry->id_count + 1)))
        return 0;
    store->ids++;
    return registry->free_ids.count ? registry->free_ids.items[--registry->free_ids.count]
                                    : ++registry->id_count;
}

void kiln_store_discard_id(kiln_store *store, uint32_t id)
{
    if (id && kiln_array_append(&store->garbage, &id, 1))
        store->ids--;
}

void kiln_store_add_bytes(kiln_store *store, size_t bytes)
{
    kiln_registry *registry = store->registry;
    store->has_shrunk |= store->bytes + bytes < store->bytes;
    store->bytes += bytes;
    registry->bytes += bytes;
    registry->high_bytes = KILN_MAX(registry->high_bytes, registry->bytes);
}

void *kiln_resource_create_on_device(const kiln_change *change, kiln_kind kind, size_t size,
                                     kiln_op_type type, kiln_op **op)
{
    kiln_resource *resource = kiln_resource_create(change->store, kind, size, NULL);
    if (resource && (resource->device_id = kiln_store_take_id(change->store)) &&
        (*op = kiln_frame_add_op(change->frame, type, resource->device_id, change->job)))
        return resource;
    kiln_resource_release(resource);
    return NULL;
}

void kiln_resource_publish(const kiln_change *change, kiln_resource *resource, const char *label)
{
    snprintf(resource->label, sizeof resource->label, "%s", label ? label : "");
    resource->handle = change->handle;
    if (!change->live)
        kiln_handles_put(&change->store->handles, change->handle, resource->kind, resource);
}

void kiln_resource_set_bytes(kiln_resource *resource, size_t bytes)
{
    kiln_store_add_bytes(resource->store, bytes - resource->bytes);
    resource->bytes = bytes;
}

void *kiln_resource_hold(kiln_store *store, uint64_t handle)
{
    kiln_resource *resource = kiln_handles_find(&store->handles, handle, KILN_KIND_ANY);
    if (resource)
        resource->references++;
    return resource;
}

void kiln_resource_release(void *any)
{
    kiln_resource *resource = any;
    if (!resource || --resource->references)
        return;
    if (resource->finish)
        resource->finish(resource);
    kiln_store_discard_id(resource->store, resource->device_id);
    kiln_resource_set_bytes(resource, 0);
    *(resource->newer ? &resource->newer->older : &resource->store->newest) = resource->older;
    if (resource->older)
        resource->older->newer = resource->newer;
    resource->store->count--;
    resource->store->materials -= resource->kind == KILN_KIND_MATERIAL;
    free(resource);
}

size_t kiln_store_bytes(const kiln_store *store)
{
    return store->bytes + kiln_array_bytes(&store->handles.slots);
}

void kiln_store_release_all(kiln_store *store)
{
    kiln_array_for_each(kiln_slot, slot, &store->handles.slots)
        kiln_resource_release(slot->object);
    kiln_array_finish(&store->handles.slots);
    kiln_array_finish(&store->overrides);
}

void kiln_store_finish(kiln_store *store)
{
    kiln_array_finish(&store->garbage);
}

/* The next model seldom fits the holes that the last one left, so keeping them would only raise the peak. */
static bool should_trim(const kiln_registry *registry)
{
    return registry->high_bytes > registry->bytes &&
           (!registry->bytes || registry->high_bytes - registry->bytes > TRIM_BYTES);
}

bool kiln_store_needs_sweeping(const kiln_store *store)
{
    return store->garbage.count || (store->has_shrunk && should_trim(store->registry));
}

void kiln_store_sweep(kiln_store *store, kiln_frame *frame)
{
    kiln_registry *registry = store->registry;
    if (store->garbage.count &&
        kiln_array_append(&frame->deletes, store->garbage.items, store->garbage.count)) {
        kiln_array_append(&registry->free_ids, store->garbage.items, store->garbage.count);
        store->garbage.count = 0;
    }
    frame->trim = store->has_shrunk && should_trim(registry);
    store->has_shrunk = false;
    if (frame->trim)
        registry->high_bytes = registry->bytes;
}

void kiln_registry_finish(kiln_registry *registry)
{
    kiln_array_finish(&registry->free_ids);

    kiln_poser_finish(&registry->poser);
}
